// Zynq-7000: UART1, the SLCR and the level 2 cache controller, as a ZedBoard's boot loader leaves
// them (UG585): the SLCR locked, and the cache off, with rubbish in it.
using Antmicro.Renode.Core;

namespace Antmicro.Renode.Peripherals.Curvebench
{
    public class Zynq7000 : Chip
    {
        public Zynq7000(IMachine machine, Tap tap)
            : base(machine, tap, new SerialLine(receiveDepth: 64, transmitDepth: 64, OverrunFlag.ClearedByWriting))
        {
        }

        protected override double CoreHz => 667e6;

        protected override bool CanReceive => UartClocked && Field(this[UartControl], 2, 2) == 1;

        protected override bool CanTransmit => UartClocked && Field(this[UartControl], 4, 2) == 1;

        protected override double Baud => UartReferenceHz / (this[UartBaudGenerator] * (this[UartBaudDivider] + 1));

        protected override uint ResetValue(uint address) => address switch {
            UartControl => 0x128, // both directions disabled
            UartBaudGenerator => 62,
            UartBaudDivider => 6,
            ArmPllControl => 40u << 12,
            ArmClockControl => 0x1F000200,
            PeripheralClocks => 1u << 21,
            UartClocks => 0x1402,
            SlcrLocked => 1,
            L2Ram => 0x00010101,
            L2Auxiliary => 0x02060000,
            _ => 0,
        };

        protected override uint Read(uint address) => address switch {
            UartStatus => !UartClocked ? 0 : PollReceiver() ? 0x08u : 0x0Au,
            UartFifo => Receive(),
            UartEvents => Overrun ? 0x20u : 0,
            L2InvalidateWays => PollWays(address),
            L2CleanWays => PollWays(address),
            IdCode => EmulatorId,
            _ => this[address],
        };

        protected override void Write(uint address, uint value)
        {
            if (address == UartFifo) {
                Transmit(value);
            } else if (address == UartEvents && Bit(value, 5)) {
                ClearOverrun();
            } else if (address == SlcrLock && value == 0x767B) {
                this[SlcrLocked] = 1;
            } else if (address == SlcrUnlock && value == 0xDF0D) {
                this[SlcrLocked] = 0;
            } else if ((address & ~0xFFFu) == L2) {
                ControlL2(address, value);
            } else if ((address & ~0xFFFu) != Slcr || this[SlcrLocked] == 0) {
                this[address] = value;
            }
        }

        // No data is kept, only whether any could be lost or made up.
        private enum Lines { Rubbish, Empty, Dirty }

        private bool L2On => Bit(this[L2Control], 0);

        private void ControlL2(uint address, uint value)
        {
            Require(this[L2InvalidateWays] == 0 && this[L2CleanWays] == 0,
                    "the level 2 cache is written to while it works through its ways");
            switch (address) {
            case L2Control when Bit(value, 0) && !L2On:
                Require(lines == Lines.Empty, "the level 2 cache is switched on without being invalidated");
                Require(this[L2Ram] == 0x00020202, "the level 2 cache is switched on before the SLCR has set up its RAM");
                lines = Lines.Dirty;
                break;
            case L2Control when !Bit(value, 0):
                Require(lines != Lines.Dirty, "the level 2 cache is switched off without being written back");
                break;
            case L2Auxiliary:
            case L2TagLatency:
            case L2DataLatency:
                Require(!L2On, "the level 2 cache is configured while it is on");
                lines = L2On ? lines : Lines.Rubbish;
                break;
            case L2InvalidateWays:
                Require(lines != Lines.Dirty, "the level 2 cache is invalidated without being written back");
                break;
            case L2CleanWays:
                Require(lines != Lines.Rubbish, "the level 2 cache writes back what it held at power-up");
                break;
            }
            this[address] = value;
        }

        // The work takes until the second look.
        private uint PollWays(uint address)
        {
            var ways = this[address];
            if (ways != 0 && ++wayPolls % 2 == 0) {
                lines = Field(ways, 0, 8) == 0xFF ? Lines.Empty : lines;
                this[address] = 0;
            }
            return this[address];
        }

        private bool UartClocked => Bit(this[PeripheralClocks], 21) && Bit(this[UartClocks], 1);

        private const double UartReferenceHz = 50e6;
        private const uint UartControl = 0xE0001000, UartBaudGenerator = 0xE0001018, UartStatus = 0xE000102C;
        private const uint UartEvents = 0xE0001014, UartFifo = 0xE0001030, UartBaudDivider = 0xE0001034;
        private const uint Slcr = 0xF8000000, SlcrLock = 0xF8000004, SlcrUnlock = 0xF8000008, SlcrLocked = 0xF800000C;
        private const uint ArmPllControl = 0xF8000100, ArmClockControl = 0xF8000120, PeripheralClocks = 0xF800012C;
        private const uint UartClocks = 0xF8000154, IdCode = 0xF8000530, L2Ram = 0xF8000A1C;
        private const uint L2 = 0xF8F02000, L2Control = 0xF8F02100, L2Auxiliary = 0xF8F02104;
        private const uint L2TagLatency = 0xF8F02108, L2DataLatency = 0xF8F0210C;
        private const uint L2InvalidateWays = 0xF8F0277C, L2CleanWays = 0xF8F027FC;

        private Lines lines = Lines.Rubbish;
        private int wayPolls;
    }
}
