"""What the tests of the hashes, the DRBG and the noise source share."""

from support import builds

REPLAY = "replay_noise.c"


def machine_for(build):
    extra = [builds.DRIVERS / REPLAY] if build.family == "drbg" else []
    return builds.machine_for(build, *extra)


def run_sanitized(opt, requests):
    """The verbs are those of drivers/hashes.c."""
    flags = ["-DCB_SMALL"] if opt == "size" else []
    return builds.run_sanitized(["hash", "drbg"], ["hashes.c", REPLAY], flags, requests)
