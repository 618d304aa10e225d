"""Cancelling a job on a Flink cluster. Beam's own way leaves it running."""

import json
from urllib.request import Request, urlopen

_TIMEOUT_SECONDS = 10
_ENDED = "FINISHED", "FAILED", "CANCELED"


def is_cluster(master: str) -> bool:
    """[auto] and [local] are Flinks within the job server, and end with it."""
    return not master.startswith("[")


def cancel(master: str, job_name: str, began: float) -> bool:
    """Cancel the one running job of this name that began since then. Gives whether it did."""
    url = master.rstrip("/") if "://" in master else f"http://{master}"
    try:
        with urlopen(f"{url}/v1/jobs/overview", timeout=_TIMEOUT_SECONDS) as response:
            jobs = json.load(response)["jobs"]
        ours = [
            job["jid"]
            for job in jobs
            if job["name"] == job_name
            and job["state"] not in _ENDED
            and job["start-time"] >= 1000 * began
        ]
        if len(ours) != 1:
            return False
        request = Request(f"{url}/v1/jobs/{ours[0]}?mode=cancel", method="PATCH")
        urlopen(request, timeout=_TIMEOUT_SECONDS).close()
    except (OSError, ValueError, KeyError):
        return False
    return True
