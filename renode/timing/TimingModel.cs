// What a core's model gives the counters. A core's directory holds one class that derives from this
// and has a constructor of the same form.
using System.Collections.Generic;

namespace Antmicro.Renode.Peripherals.Curvebench
{
    public abstract class TimingModel
    {
        protected TimingModel(Tap tap, Rules rules)
        {
            this.tap = tap;
        }

        public long Cycles { get; private set; }

        // Those of them that were charged by rules with no measurement behind them.
        public long UnverifiedCycles { get; private set; }

        // While not null, receives every cycle charged, keyed by address and rule.
        public Dictionary<(uint Pc, string Rule), long> Ledger { private get; set; }

        // Whether Execute needs the data accesses.
        public virtual bool WatchesData => false;

        // Prices instructions [from, to) of the block, which made these accesses, in order.
        public abstract void Execute(Block block, int from, int to, List<DataAccess> accesses);

        // Execution continues at `address`; `jumped` unless that follows the last instruction.
        public virtual void Arrive(uint address, bool jumped) { }

        // The firmware has switched its counter on or off.
        public virtual void CounterSwitched() { }

        // The firmware reads its counter. No cycle after that may depend on what ran before.
        public virtual void CounterRead() { }

        public virtual void Reset() { }

        protected void Charge(uint pc, Rule rule, long cycles)
        {
            Cycles += cycles;
            UnverifiedCycles += rule.Unverified ? cycles : 0;
            if (Ledger != null && cycles != 0) {
                Ledger[(pc, rule.Name)] = Ledger.GetValueOrDefault((pc, rule.Name)) + cycles;
            }
        }

        // For the harness's own work, which no row of the rules describes and no count includes.
        protected void Pass(long cycles) => Cycles += cycles;

        // For an instruction that no rule covers. `conditional` if it may have been skipped.
        protected void Refuse(uint pc, uint encoding, bool conditional = false) => tap.Refuse(pc, encoding, conditional);

        private readonly Tap tap;
    }

    public interface ICounter
    {
        // A count that would hold a guess is withheld: the firmware finds its counter stopped. Returns
        // false if no count is being taken, or if the instruction only works the counter itself.
        bool StopAtUnpriced(uint encoding, bool conditional);
    }
}
