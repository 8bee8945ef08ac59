// PMCCNTR_EL0, which Renode reads as zero. It counts modelled cycles, or else instructions.
//
// A reading is put into its register when its block ends, so it must be followed by an ISB, which
// ends the block and which silicon needs there too. As on silicon, the counter must be enabled in
// both PMCR_EL0 and PMCNTENSET_EL0.
using Antmicro.Renode.Peripherals.CPU;

namespace Antmicro.Renode.Peripherals.Curvebench
{
    public class CycleCounter : IPeripheral, ICounter
    {
        public CycleCounter(Tap tap, ARMv8A cpu)
        {
            this.tap = tap;
            this.cpu = cpu;
            tap.Counter = this;
            tap.BlockEnded += Supply;
        }

        public void Reset() => measuring = false;

        public bool StopAtUnpriced(uint encoding, bool conditional)
        {
            if (!measuring || (encoding & ~RegisterField) is ReadCounter or ReadControl or WriteControl) {
                return false;
            }
            measuring = false;
            cpu.SetSystemRegisterValue("PMCR_EL0", 0);
            return true;
        }

        private bool Enabled => (cpu.GetSystemRegisterValue("PMCR_EL0") & 1) != 0
                             && (cpu.GetSystemRegisterValue("PMCNTENSET_EL0") & 1u << 31) != 0;

        // The end of a time quantum can cut the block short, just before the ISB.
        private void Supply(Block block, int count)
        {
            var before = count > 1 ? block.Encodings[count - 2] : last;
            var register = (int)(before & RegisterField);
            last = block.Encodings[count - 1];
            measuring &= !block.SetsPmu;
            if (last == Isb && (before & ~RegisterField) == ReadCounter && register != ZeroRegister && Enabled) {
                tap.Model?.CounterRead();
                cpu.SetRegister(register, RegisterValue.Create((ulong)tap.Ticks, 64));
                measuring = true;
            }
        }

        private const uint ReadCounter = 0xD53B9D00, ReadControl = 0xD53B9C00, WriteControl = 0xD51B9C00;
        private const uint RegisterField = 0x1F, Isb = 0xD5033FDF;
        private const int ZeroRegister = 31;

        private readonly Tap tap;
        private readonly ARMv8A cpu;
        private bool measuring; // from a reading of the counter to the next write to the PMU
        private uint last;
    }
}
