"""Many bundles in one folder. Savings stay inside each project; knowledge crosses between them."""
