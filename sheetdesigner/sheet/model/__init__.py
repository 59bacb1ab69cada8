"""The paper's model pipeline. Only `method` is imported when no model is named."""
