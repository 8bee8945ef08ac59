// The costs in rules.csv. Each row's name is a member of Rule, in lower case with hyphens.
using System;
using System.IO;
using System.Linq;
using Antmicro.Renode.Exceptions;

namespace Antmicro.Renode.Peripherals.Curvebench
{
    public enum Rule {
        Execute, Load, LoadStart, Store, StoreIndexed, StoreDrain, MultipleStart, MultipleWord, AddressWait,
        MisalignedData, Branch, ReturnWait, LoadPc, MisalignedTarget, MisalignedRun, Vmov, It, BranchLate,
        TableBranch, FpuMemory, Fpu, FpuAccumulate, FpuDivide, StatusRegister, Divide, DivideStep, Hint,
        Barrier, InstructionBarrier, RamCode, FlashFetch, FlashData
    }

    public sealed class Rules
    {
        public readonly string[] Names = new string[Count];
        public readonly int[] Cycles = new int[Count];
        public readonly bool[] Unverified = new bool[Count];

        public static Rules Load(string path)
        {
            var rules = new Rules();
            foreach (var cells in File.ReadLines(path).Skip(1).Select(line => line.Split(','))) {
                var index = (int)Enum.Parse<Rule>(cells[0].Replace("-", ""), ignoreCase: true);
                rules.Names[index] = cells[0];
                rules.Cycles[index] = int.Parse(cells[1]);
                rules.Unverified[index] = cells[2] == "unverified";
            }
            if (rules.Names.Contains(null)) {
                throw new RecoverableException($"{path} has no row for {(Rule)Array.IndexOf(rules.Names, null)}");
            }
            return rules;
        }

        private static int Count => Enum.GetValues<Rule>().Length;
    }
}
