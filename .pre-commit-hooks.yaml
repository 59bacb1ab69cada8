- id: sheetdesigner-check
  name: sheetdesigner check
  description: Fails if a workbook is not ready to send, and lists what a run would mend. Writes nothing.
  entry: sheetdesigner check
  language: python
  files: (?i)\.xl[st][xm]$
  exclude: (^|/)~\$
