// The DWT's cycle counter. It counts modelled cycles, or else instructions.
// As on silicon, it needs both DEMCR.TRCENA and CTRL.CYCCNTENA. SysTick counts the same ticks.
using Antmicro.Renode.Peripherals.Bus;
using Antmicro.Renode.Peripherals.IRQControllers;

namespace Antmicro.Renode.Peripherals.Curvebench
{
    public class Dwt : IDoubleWordPeripheral, IKnownSize, ICounter
    {
        public Dwt(Tap tap, NVIC nvic)
        {
            this.tap = tap;
            this.nvic = nvic;
            tap.Counter = this;
        }

        public long Size => 0x1000;

        // Renode's NVIC forgets DEMCR, and its SysTick follows virtual time, so this peripheral keeps
        // both. Call once, after registration.
        public void TakeOverFromNvic()
        {
            tap.Machine.SystemBus.SetHookBeforePeripheralWrite<uint>(nvic, WriteSystem);
            tap.Machine.SystemBus.SetHookAfterPeripheralRead<uint>(nvic, ReadSystem);
        }

        public bool StopAtUnpriced(uint encoding, bool conditional)
        {
            var wasEnabled = enabled;
            enabled = false;
            return wasEnabled;
        }

        public void Reset()
        {
            demcr = count = tickControl = tickReload = tickValue = 0;
            enabled = false;
        }

        public uint ReadDoubleWord(long offset)
        {
            Update(reading: offset == CycleCount);
            return offset == Control ? (enabled ? 1u : 0u) : offset == CycleCount ? count : 0;
        }

        public void WriteDoubleWord(long offset, uint value)
        {
            Update();
            if (!TraceEnabled) {
                return;
            }
            if (offset == CycleCount) {
                count = value;
            } else if (offset == Control) {
                enabled = (value & 1) != 0;
                tap.Model?.CounterSwitched();
            }
        }

        private bool TraceEnabled => (demcr & 1u << 24) != 0;

        // Returns what the NVIC is to see instead.
        private uint WriteSystem(uint value, long offset)
        {
            Update();
            switch (offset) {
            case Demcr:
                demcr = value;
                return 0;
            case TickControl:
                tickControl = value;
                return 0;
            case TickReload:
                tickReload = value & TickMask;
                return value;
            case TickValue:
                tickValue = 0;
                return value;
            default:
                return value;
            }
        }

        private uint ReadSystem(uint value, long offset)
        {
            Update();
            return offset switch { Demcr => demcr, TickControl => tickControl, TickValue => tickValue, _ => value };
        }

        private void Update(bool reading = false)
        {
            tap.CatchUp();
            if (reading) {
                tap.Model?.CounterRead();
            }
            if (enabled && TraceEnabled) {
                count += (uint)(tap.Ticks - updatedAt);
            }
            if ((tickControl & TickOnCoreClock) == TickOnCoreClock) {
                var left = tickValue - (tap.Ticks - updatedAt);
                tickValue = (uint)(left >= 0 ? left : tickReload - (-left - 1) % (tickReload + 1));
            }
            updatedAt = tap.Ticks;
        }

        private const long Control = 0, CycleCount = 4;
        private const long TickControl = 0x10, TickReload = 0x14, TickValue = 0x18, Demcr = 0xDFC; // in the NVIC
        private const uint TickOnCoreClock = 5, TickMask = 0xFFFFFF;

        private readonly Tap tap;
        private readonly NVIC nvic;
        private uint demcr, count, tickControl, tickReload, tickValue;
        private bool enabled;
        private long updatedAt;
    }
}
