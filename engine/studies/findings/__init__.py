"""The papers' experiments and claims as data, and what it takes to run and judge them."""
