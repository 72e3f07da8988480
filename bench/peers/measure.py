"""Runs a command, and prints its time and peak memory as JSON: MOST_SECONDS OUTPUT_PATH COMMAND..."""

import json
import resource
import subprocess
import sys
import threading
import time

most_seconds, path, *command = sys.argv[1:]
with open(path, "wb") as output:
    start = time.perf_counter()
    child = subprocess.Popen(command, stdout=output, stderr=subprocess.PIPE, text=True)
    # A timeout in communicate() would poll, which rounds short times up.
    limit = threading.Timer(float(most_seconds), child.kill)
    limit.start()
    _, messages = child.communicate()
    seconds = time.perf_counter() - start
    limit.cancel()
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (
    1 if sys.platform == "darwin" else 1024
)
print(
    json.dumps(
        {
            "seconds": seconds,
            "megabytes": peak / 1e6,
            "status": child.returncode,
            "messages": messages,
        }
    )
)
