"""The review page: experts judge and give feedback in a browser, with no git."""
