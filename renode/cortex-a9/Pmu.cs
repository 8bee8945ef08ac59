// The PMU's cycle counter. Renode's own counts instructions; after EnableModel, each value that the
// firmware reads from PMCCNTR is replaced with modelled cycles.
using Antmicro.Renode.Logging;
using Antmicro.Renode.Peripherals.CPU;

namespace Antmicro.Renode.Peripherals.Curvebench
{
    public class Pmu : IPeripheral
    {
        public Pmu(Tap tap, Arm cpu)
        {
            this.tap = tap;
            this.cpu = cpu;
        }

        public void EnableModel(string rulesFile) => tap.UseModel(new Pipeline(cpu, new Rules(rulesFile), this));

        public void Reset() => EndMeasurement();

        // The core has just read PMCCNTR into `register`. Renode ends a block there, so nothing has used it.
        public void Read(int register, long cycles)
        {
            // The modelled counter runs only while Renode's does, which follows PMCR and PMCNTENSET.
            var instructions = cpu.GetRegister(register).RawValue;
            count += instructions != instructionsAtRead ? (uint)(cycles - cyclesAtRead) : 0;
            (instructionsAtRead, cyclesAtRead) = (instructions, cycles);
            cpu.SetRegister(register, count);
            measuring = true;
        }

        // A measurement lasts from a reading of the counter to the next write to PMCR.
        public void EndMeasurement() => measuring = false;

        // A count that would hold a guess is withheld: the firmware finds its counter stopped.
        public void StopAtUnpriced(uint address, uint encoding)
        {
            if (measuring) {
                EndMeasurement();
                cpu.SetSystemRegisterValue("PMCR", 0);
                this.Log(LogLevel.Warning, "cannot price the instruction {0:x4} at 0x{1:x8}", encoding, address);
            }
        }

        private readonly Tap tap;
        private readonly Arm cpu;
        private bool measuring;
        private uint count;
        private ulong instructionsAtRead;
        private long cyclesAtRead;
    }
}
