"""The cost report of a run: one document, rendered as Markdown, HTML or a workbook."""
