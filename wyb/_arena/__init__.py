"""Many games: matches, tournaments, their statistics, records and run folders."""
