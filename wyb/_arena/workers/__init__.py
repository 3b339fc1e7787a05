"""Running games in parallel: on threads, or on a Dask cluster."""
