# This copy of p256-m takes two functions from Mbed TLS. The adapter provides them.
set -eu
mkdir mbedtls psa
echo '#include "host.h"' | tee mbedtls/platform_util.h >psa/crypto.h
