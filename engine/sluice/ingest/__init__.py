"""Bringing documents into a bundle as concepts, before a run and with no model call."""
