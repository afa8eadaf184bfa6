"""How earlier verdicts reach a run. There is no other way in."""
