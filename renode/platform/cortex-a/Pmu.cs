// The PMU's cycle counter. Renode's own counts instructions; with a timing model, each value that the
// firmware reads from PMCCNTR is replaced with modelled cycles.
using Antmicro.Renode.Peripherals.CPU;

namespace Antmicro.Renode.Peripherals.Curvebench
{
    public class Pmu : IPeripheral, ICounter
    {
        public Pmu(Tap tap, Arm cpu)
        {
            this.tap = tap;
            this.cpu = cpu;
            tap.Counter = this;
            tap.BlockEnded += Supply;
        }

        public void Reset() => measuring = false;

        public bool StopAtUnpriced(uint encoding, bool conditional)
        {
            skipsReading = conditional && IsReading(encoding);
            if (!measuring || (encoding & 0x0FEF0FFF) == Pmcr || (IsReading(encoding) && !conditional)) {
                return false;
            }
            measuring = false;
            cpu.SetSystemRegisterValue("PMCR", 0);
            return true;
        }

        // Renode ends a block at each access to the PMU, so nothing has used a reading yet.
        private void Supply(Block block, int count)
        {
            var last = block.Encodings[count - 1];
            var reads = IsReading(last) && !skipsReading;
            skipsReading = false;
            measuring &= !block.SetsPmu;
            if (!reads || tap.Model == null) {
                return;
            }
            tap.Model.CounterRead();
            // The modelled counter runs only while Renode's does, which follows PMCR and PMCNTENSET.
            var register = (int)(last >> 12 & 15);
            var instructions = cpu.GetRegister(register).RawValue;
            value += instructions != instructionsAtRead ? (uint)(tap.Ticks - cyclesAtRead) : 0;
            (instructionsAtRead, cyclesAtRead) = (instructions, tap.Ticks);
            cpu.SetRegister(register, value);
            measuring = true;
        }

        private static bool IsReading(uint encoding) => (encoding & 0xFFFF0FFF) == MrcPmccntr;

        // The same in ARM and Thumb. Pmcr is MRC or MCR, without a condition.
        private const uint MrcPmccntr = 0xEE190F1D, Pmcr = 0x0E090F1C;

        private readonly Tap tap;
        private readonly Arm cpu;
        private bool measuring; // from a reading of the counter to the next write to the PMU
        private bool skipsReading; // one in an IT block, which may not have run
        private uint value;
        private ulong instructionsAtRead;
        private long cyclesAtRead;
    }
}
