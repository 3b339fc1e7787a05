"""Engines that speak in lines. Each protocol has a seat for theirs and a dialect for ours."""
