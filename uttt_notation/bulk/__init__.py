"""Reading and writing at scale: chunks of bytes through the kernel, on threads or a Dask cluster."""
