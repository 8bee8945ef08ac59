// i.MX8M Quad: UART1, the PLLs and the clock controller, as the EVK's U-Boot leaves them.
using Antmicro.Renode.Core;

namespace Antmicro.Renode.Peripherals.Curvebench
{
    public class Imx8M : Chip
    {
        public Imx8M(IMachine machine, Tap tap)
            : base(machine, tap, new SerialLine(receiveDepth: 32, transmitDepth: 32, OverrunFlag.ClearedByWriting))
        {
        }

        protected override double CoreHz => 1e9;

        protected override bool CanReceive => UartRunning && Bit(this[UartControl2], 1);

        protected override bool CanTransmit => UartRunning && Bit(this[UartControl2], 2);

        protected override double Baud =>
            UartReferenceHz / UartPrescaler / 16 * (this[UartIncrement] + 1) / (this[UartModulator] + 1);

        protected override uint ResetValue(uint address) => address switch {
            ArmPllDividers => 1u << 31 | 1u << 21 | 4u << 5, // locked and on; 25 MHz / 5 * 8 * 50 / 2
            ArmPllFeedback => 49,
            CoreClockRoot => 1u << 28 | 1u << 24,
            UartGate => 3,
            UartControl2 => 0x4021, // eight bits and no flow control, but both directions disabled
            UartFifoControl => 4u << 7,
            UartIncrement => 15,
            UartModulator => 108,
            _ => 0,
        };

        protected override uint Read(uint address) => address switch {
            UartStatus2 => !UartClocked ? 0 : 0x4008u | (PollReceiver() ? 1u : 0) | (Overrun ? 2u : 0),
            UartReceive => Receive(),
            DigProg => EmulatorId,
            _ => this[address],
        };

        protected override void Write(uint address, uint value)
        {
            if (address == UartTransmit) {
                Transmit(value);
            } else if (address == UartStatus2 && Bit(value, 1)) {
                ClearOverrun();
            } else {
                this[address] = value;
            }
        }

        private bool UartClocked => Field(this[UartGate], 0, 2) != 0;

        // A zero in the lowest bit of the second control register resets the UART.
        private bool UartRunning => UartClocked && Bit(this[UartControl1], 0) && Bit(this[UartControl2], 0);

        private uint UartPrescaler => Field(this[UartFifoControl], 7, 3) is var code && code < 6 ? 6 - code : 7;

        private const double UartReferenceHz = 25e6;
        private const uint ArmPllDividers = 0x30360028, ArmPllFeedback = 0x3036002C, DigProg = 0x3036006C;
        private const uint UartGate = 0x30384490, CoreClockRoot = 0x30388000;
        private const uint UartReceive = 0x30860000, UartTransmit = 0x30860040, UartControl1 = 0x30860080;
        private const uint UartControl2 = 0x30860084, UartFifoControl = 0x30860090, UartStatus2 = 0x30860098;
        private const uint UartIncrement = 0x308600A4, UartModulator = 0x308600A8;
    }
}
