"""Files to batches and back, on threads or a Dask cluster."""
