"""A Ray cluster of two nodes that talks to nothing but the loopback address."""

import os
from contextlib import contextmanager, suppress
from tempfile import TemporaryDirectory
from unittest import mock

import psutil

# The second setting makes Ray bind to the loopback address on every system.
_ENVIRONMENT = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0", "RAY_AUTH_MODE": "disabled"}


@contextmanager
def two_nodes():
    """Gives the address. Ray must not have been imported before, since it reads the environment then."""
    with mock.patch.dict(os.environ, _ENVIRONMENT), TemporaryDirectory(prefix="ray") as folder:
        os.environ["RAY_TMPDIR"] = folder
        from ray._private import node, ray_constants
        from ray.cluster_utils import Cluster

        assert not ray_constants.ENABLE_RAY_CLUSTER
        cluster = Cluster(enable_token_auth=False)
        try:
            # Even with reporting off, the dashboard's process asks the cloud providers' metadata services where it is.
            with mock.patch.object(node.Node, "start_api_server"):
                for _ in range(2):
                    cluster.add_node(num_cpus=1, node_ip_address="127.0.0.1", include_dashboard=False)
            yield cluster.address
        finally:
            cluster.shutdown()


def actors():
    """The pipeline's actors in the cluster that this process started."""
    found = []
    for process in psutil.Process().children(recursive=True):
        try:
            if "Map(Worker)" in " ".join(process.cmdline()):
                found.append(process)
        except psutil.Error:
            continue
    return found


def freeze_a_busy_actor():
    """Suspends an actor in the middle of a task and gives it, or None if none is in one. Its title names the task."""
    for actor in actors():
        with suppress(psutil.NoSuchProcess):
            if _is_busy(actor):
                actor.suspend()
                if _is_busy(actor):
                    return actor
                actor.resume()
    return None


def _is_busy(actor):
    return "submit" in " ".join(actor.cmdline())
