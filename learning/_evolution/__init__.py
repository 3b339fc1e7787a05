"""The learners that see only the results of games."""
