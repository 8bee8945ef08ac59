// The smallest timing model: one instruction at a time, priced by the first row whose bits it has.
// The rows are for AArch64, and their cycles are made up.
using System;
using System.Collections.Generic;
using System.Linq;

namespace Antmicro.Renode.Peripherals.Curvebench
{
    public sealed class SimpleCore : TimingModel
    {
        public SimpleCore(Tap tap, Rules rules) : base(tap, rules)
        {
            rows = rules.Rows.Select(rule => (rule, Hex(rule["mask"]), Hex(rule["value"]), rule.Number("cycles"))).ToArray();
        }

        public override void Execute(Block block, int from, int to, List<DataAccess> accesses)
        {
            for (var i = from; i < to; i++) {
                var encoding = block.Encodings[i];
                var row = Array.Find(rows, each => (encoding & each.Mask) == each.Value);
                if (row.Rule == null) {
                    Refuse(block.Addresses[i], encoding);
                } else {
                    Charge(block.Addresses[i], row.Rule, row.Cycles);
                }
            }
        }

        private static uint Hex(string digits) => Convert.ToUInt32(digits, 16);

        private readonly (Rule Rule, uint Mask, uint Value, int Cycles)[] rows;
    }
}
