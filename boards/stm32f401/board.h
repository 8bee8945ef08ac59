/* The STM32F401 Discovery's pins. The UARTs' other pins are taken by USB, audio and the sensors. */
#define BOARD_USART      2
#define BOARD_USART_PORT A
#define BOARD_TX_PIN     2
#define BOARD_RX_PIN     3
#define BOARD_NOISE_PIN  1 /* of port A. It goes only to a header. */
