// The DWT's cycle counter. It counts modelled cycles after EnableModel, and instructions before.
// As on silicon, it needs both DEMCR.TRCENA and CTRL.CYCCNTENA. SysTick counts the same ticks.
using Antmicro.Renode.Core;
using Antmicro.Renode.Logging;
using Antmicro.Renode.Peripherals.Bus;
using Antmicro.Renode.Peripherals.IRQControllers;

namespace Antmicro.Renode.Peripherals.Curvebench
{
    public class Dwt : IDoubleWordPeripheral, IKnownSize
    {
        public Dwt(IMachine machine, Tap tap, NVIC nvic, IHasFlash chip)
        {
            this.machine = machine;
            this.tap = tap;
            this.nvic = nvic;
            this.chip = chip;
        }

        public long Size => 0x1000;

        // Renode's NVIC forgets DEMCR, and its SysTick follows virtual time, so this peripheral keeps
        // both. Call once, after registration.
        public void TakeOverFromNvic()
        {
            machine.SystemBus.SetHookBeforePeripheralWrite<uint>(nvic, WriteSystem);
            machine.SystemBus.SetHookAfterPeripheralRead<uint>(nvic, ReadSystem);
        }

        public void EnableModel(string rulesFile)
        {
            pipeline = new Pipeline(machine, tap.Cpu, Rules.Load(rulesFile), chip.Flash, StopAtUnpriced);
            tap.UseModel(pipeline);
        }

        public void Reset()
        {
            demcr = count = tickControl = tickReload = tickValue = 0;
            enabled = false;
            pipeline?.Reset();
        }

        public uint ReadDoubleWord(long offset)
        {
            Update();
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
                pipeline?.CounterSwitched();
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

        private void Update()
        {
            tap.CatchUp();
            if (enabled && TraceEnabled) {
                count += (uint)(tap.Ticks - updatedAt);
            }
            if ((tickControl & TickOnCoreClock) == TickOnCoreClock) {
                var left = tickValue - (tap.Ticks - updatedAt);
                tickValue = (uint)(left >= 0 ? left : tickReload - (-left - 1) % (tickReload + 1));
            }
            updatedAt = tap.Ticks;
        }

        // A count that would hold a guess is withheld: the firmware finds its counter stopped.
        private void StopAtUnpriced(uint address, uint encoding)
        {
            if (enabled) {
                enabled = false;
                this.Log(LogLevel.Warning, "cannot price the instruction {0:x4} at 0x{1:x8}", encoding, address);
            }
        }

        private const long Control = 0, CycleCount = 4;
        private const long TickControl = 0x10, TickReload = 0x14, TickValue = 0x18, Demcr = 0xDFC; // in the NVIC
        private const uint TickOnCoreClock = 5, TickMask = 0xFFFFFF;

        private readonly IMachine machine;
        private readonly Tap tap;
        private readonly NVIC nvic;
        private readonly IHasFlash chip;
        private Pipeline pipeline;
        private uint demcr, count, tickControl, tickReload, tickValue;
        private bool enabled;
        private long updatedAt;
    }
}
