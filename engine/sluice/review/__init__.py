"""Drafts, verdicts and promotion: how an expert's judgement reaches the wiki."""
