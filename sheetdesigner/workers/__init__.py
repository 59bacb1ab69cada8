"""Worker processes for batches and the server, so that a crash or a time limit ends one job and no more.

They are plain subprocesses: `multiprocessing` would rerun the caller's script, and Dask forbids it.
"""
