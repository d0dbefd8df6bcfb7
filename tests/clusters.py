"""Real Ray clusters and `torchrun` for tests, in a network namespace that has only the loopback.

Ray's defaults report usage and look for cloud metadata. So a test marked `@sealed` runs itself
again inside a namespace, with those switched off, and only there may it call `two_nodes`.
"""

import functools
import importlib.util
import os
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import chores
import pytest

NODE = {"num_cpus": 1, "num_gpus": 0, "object_store_memory": 80 << 20}

needs_ray = pytest.mark.skipif(not importlib.util.find_spec("ray"), reason="Ray is not installed")

_INSIDE = "ALPHAGO_TEST_SEALED"
# The namespace of process numbers sees to it that no process of Ray's outlives the test.
_SEAL = [
    *("unshare", "--map-root-user", "--net", "--pid", "--mount-proc", "--kill-child"),
    *("sh", "-c", 'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && "$@"', "sh"),
]


def sealed(test):
    """Run the test in a namespace of its own, or skip it where none can be made."""

    @functools.wraps(test)
    def run(**fixtures):
        if _INSIDE in os.environ:
            test(**fixtures)
            return
        if obstacle := _obstacle():
            pytest.skip(obstacle)
        name = f"{test.__code__.co_filename}::{test.__name__}"
        with tempfile.TemporaryDirectory(dir="/tmp") as home:  # Ray's sockets need a short path.
            Path(home, "ray_bootstrap_config.yaml").write_text("{}")
            settings = {
                _INSIDE: "1",
                "HOME": home,
                "RAY_TMPDIR": home,
                "RAY_USAGE_STATS_ENABLED": "0",
                "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
            }
            command = [*_SEAL, sys.executable, "-m", "pytest", "-q", "-pno:cacheprovider", name]
            subprocess.run(command, env=chores.ENVIRONMENT | settings, check=True, timeout=300)

    return run


@contextmanager
def two_nodes():
    """A head and one more node, of one core each. Yields the cluster and that node."""
    assert _INSIDE in os.environ
    import ray
    from ray.cluster_utils import Cluster

    quick_to_notice_death = {
        "health_check_initial_delay_ms": 0,
        "health_check_period_ms": 500,
        "health_check_failure_threshold": 3,
    }
    cluster = Cluster()
    try:
        cluster.add_node(**NODE, include_dashboard=False, _system_config=quick_to_notice_death)
        yield cluster, cluster.add_node(**NODE)
    finally:
        ray.shutdown()
        cluster.shutdown()


@functools.cache
def _obstacle():
    try:
        trial = subprocess.run([*_SEAL, "true"], capture_output=True, text=True)
    except OSError as error:
        return f"no network namespace can be made: {error}"
    return trial.returncode and f"no network namespace can be made: {trial.stderr.strip()}"
