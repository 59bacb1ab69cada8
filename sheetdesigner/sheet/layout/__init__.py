"""Structure placement: where each unit goes."""
