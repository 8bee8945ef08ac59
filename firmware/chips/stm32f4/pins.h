/* A board names its pins in its manifest's [build.defines], or else in a board.h. */
#if !defined(BOARD_USART) && __has_include("board.h")
#include "board.h"
#endif

#if !defined(BOARD_USART) || !defined(BOARD_USART_PORT) || !defined(BOARD_TX_PIN) ||               \
    !defined(BOARD_RX_PIN) || !defined(BOARD_NOISE_PIN)
#error "define BOARD_USART, BOARD_USART_PORT, BOARD_TX_PIN, BOARD_RX_PIN and BOARD_NOISE_PIN"
#endif
