import os

# Each core has a worker of its own, and libraries' threads would only spin and wait for each other.
# This must come before numpy is imported.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
