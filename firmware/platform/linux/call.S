/* The timed call of the bare-metal boards, with this directory's counter.inc. */
#ifdef __aarch64__
#include "../aarch64/call.S"
#else
#include "../call.S"
#endif
