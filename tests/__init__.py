import os

from regfund_classroom.cores import ONE_THREAD

# Each core has a worker of its own. This must come before numpy is imported.
os.environ.update(ONE_THREAD)
