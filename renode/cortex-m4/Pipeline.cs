// The Cortex-M4 timing model: decides which rules of rules.csv apply to each executed instruction.
// It sees encodings, addresses and the operands of divisions, and nothing else.
using System;
using System.Collections.Generic;
using System.Linq;
using Antmicro.Renode.Core;
using Antmicro.Renode.Peripherals.CPU;

namespace Antmicro.Renode.Peripherals.Curvebench
{
    public sealed class Pipeline : ITimingModel
    {
        public Pipeline(IMachine machine, TranslationCPU cpu, Rules rules, Flash flash, Action<uint, uint> unpriced)
        {
            this.rules = rules;
            this.flash = flash;
            this.unpriced = unpriced;
            fetch = new FetchQueue(flash);
            divider = new Divider(machine, cpu);
        }

        public long Cycles { get; private set; }

        public long UnverifiedCycles { get; private set; }

        public bool WatchesData => true;

        public Dictionary<(uint Pc, string Rule), long> Ledger { private get; set; }

        public void Reset()
        {
            previous = Nothing;
            branch = null;
            itState = 0;
            divider.Reset();
        }

        // A count must not depend on how long the firmware had waited for its request.
        public void CounterSwitched()
        {
            flash.StartClockAt(Cycles);
            divider.WatchCode(flash);
        }

        public void Arrive(uint address, bool jumped)
        {
            divider.BeginBlock(address);
            if (branch != null && (jumped || !branchMayFallThrough)) {
                ChargeTakenBranch();
                jumped = true;
            }
            branch = null;
            if (jumped) {
                atTarget = true;
                previous = Nothing;
                misalignedRun = NoRun;
                fetchIsAhead = false;
            }
        }

        public void Execute(Block block, int from, int to, List<DataAccess> accesses)
        {
            var decoded = (Instruction[])(block.Decoded ??= block.Encodings.Select(Decoder.Decode).ToArray());
            var access = 0;
            for (var i = from; i < to; i++) {
                var instruction = decoded[i];
                var first = access;
                pc = block.Addresses[i];
                while (access < accesses.Count && accesses[access].Pc < block.Addresses[i + 1]) {
                    access++;
                }

                ChargeFetch(instruction);
                var start = Cycles;
                var conditional = instruction.Conditional || itState != 0;
                condition = itState != 0 ? itState >> 4 : Always;
                itState = instruction.Kind == Kind.It ? block.Encodings[i] & 0xFF
                        : (itState & 7) == 0 ? 0 : itState & 0xE0 | itState << 1 & 0x1F;
                if (instruction.UsesMemory && access > first) {
                    ChargeMemory(instruction, accesses, first, access);
                } else if (instruction.UsesMemory && conditional) {
                    Charge(Rule.Execute);
                    instruction = instruction.Wide ? SkippedWide : SkippedNarrow;
                } else if (instruction.UsesMemory || access > first || !ChargeOther(instruction)) {
                    unpriced(pc, block.Encodings[i]);
                }
                if (Branches(instruction)) {
                    (branch, branchMayFallThrough, beforeBranch) = (instruction, conditional, previous);
                }

                // The fetch queue fills while the core is held up, or when it uses only half a word.
                var heldUp = access > first || Cycles - start > 1;
                misalignedRun = heldUp ? 0 : misalignedRun;
                fetchWasAhead = fetchIsAhead;
                fetchIsAhead = heldUp || !instruction.Wide;
                previous = instruction;
            }
        }

        private void ChargeFetch(Instruction instruction)
        {
            var misaligned = instruction.Wide && (pc & 2) != 0;
            if (atTarget && misaligned) {
                Charge(Rule.MisalignedTarget);
            }
            misalignedRun = misaligned && misalignedRun != NoRun ? misalignedRun + 1 : NoRun;
            if (misalignedRun == 3) {
                Charge(Rule.MisalignedRun);
                misalignedRun = NoRun;
            }
            if (flash.WaitStates > 0) {
                Charge(Rule.FlashFetch, fetch.Stall(pc, instruction.Wide, atTarget, Cycles));
            }
            atTarget = false;
        }

        private void ChargeMemory(Instruction instruction, List<DataAccess> accesses, int first, int end)
        {
            var afterLoad = previous.Kind == Kind.Load;
            var afterMultiple = previous.Kind == Kind.LoadMultiple || previous.Kind == Kind.StoreMultiple;
            var dependent = (instruction.Addresses & (previous.Writes | previous.WritesBack)) != 0;
            var pipelined = afterLoad && !dependent;
            var loads = instruction.Kind != Kind.Store && instruction.Kind != Kind.StoreMultiple;

            // A load's or a multiple's own last cycle covers the wait for its result.
            if (loads && previous.Kind == Kind.Store && !previous.Indexed) {
                Charge(Rule.StoreDrain);
            } else if (dependent && !afterLoad && !afterMultiple) {
                Charge(Rule.AddressWait);
            }

            switch (instruction.Kind) {
            case Kind.Load:
                Charge(instruction.UsesFpu ? Rule.FpuMemory : Rule.Load);
                Charge(Rule.LoadStart, pipelined ? 0 : 1);
                break;
            case Kind.Store:
                Charge(instruction.UsesFpu ? Rule.FpuMemory : Rule.Store, pipelined ? 0 : 1);
                Charge(Rule.StoreIndexed, instruction.Indexed ? 1 : 0);
                break;
            case Kind.TableBranch:
                Charge(Rule.TableBranch);
                break;
            default:
                Charge(Rule.MultipleStart);
                break;
            }

            var multiple = instruction.Kind == Kind.LoadMultiple || instruction.Kind == Kind.StoreMultiple;
            for (var i = first; i < end; i++) {
                var (address, width) = (accesses[i].Address, accesses[i].Width);
                if (multiple) {
                    Charge(Rule.MultipleWord, width / 4);
                } else if ((address & (width - 1)) != 0) {
                    Charge(Rule.MisalignedData, width == 4 && (address & 1) != 0 ? 2 : 1);
                }
                if (loads && flash.WaitStates > 0) {
                    Charge(Rule.FlashData, flash.Read(address, Cycles, isData: true) - Cycles);
                }
            }
        }

        // False if no rule covers the instruction.
        private bool ChargeOther(Instruction instruction)
        {
            switch (instruction.Kind) {
            case Kind.Unpriced:
                return false;
            case Kind.It:
                var fetched = (pc & 2) != 0 || fetchWasAhead;
                Charge(Rule.It, !previous.Wide && previous != Nothing && fetched ? 0 : 1);
                break;
            case Kind.Vmov:
                Charge(Rule.Vmov, instruction.Words);
                break;
            case Kind.Fpu:
                Charge(Rule.Fpu);
                break;
            case Kind.FpuAccumulate:
                Charge(Rule.FpuAccumulate);
                break;
            case Kind.FpuDivide:
                Charge(Rule.FpuDivide);
                break;
            case Kind.StatusRegister:
                Charge(Rule.StatusRegister);
                break;
            case Kind.Hint:
                Charge(Rule.Hint);
                break;
            case Kind.Barrier:
                Charge(Rule.Barrier);
                break;
            case Kind.InstructionBarrier:
                Charge(Rule.InstructionBarrier);
                break;
            case Kind.Divide:
                var seen = divider.TakeSteps(pc, out var steps);
                var runs = !seen || divider.Passes(condition);
                Charge(runs ? Rule.Divide : Rule.Execute);
                Charge(Rule.DivideStep, runs ? steps : 0);
                break;
            default:
                Charge(Rule.Execute);
                break;
            }
            return true;
        }

        private static bool Branches(Instruction instruction) =>
            (instruction.Kind >= Kind.Branch && instruction.Kind <= Kind.Return) || (instruction.Writes & Decoder.Pc) != 0;

        private void ChargeTakenBranch()
        {
            switch (branch.Kind) {
            case Kind.Load:
            case Kind.LoadMultiple:
                Charge(Rule.LoadPc);
                break;
            case Kind.CompareBranch:
            case Kind.BranchRegister:
                Charge(Rule.BranchLate);
                break;
            case Kind.Return:
                Charge(Rule.Branch);
                Charge(Rule.ReturnWait, (beforeBranch.Writes & Decoder.Lr) != 0 ? 1 : 0);
                break;
            default:
                Charge(Rule.Branch);
                break;
            }
        }

        private void Charge(Rule rule, long times = 1)
        {
            var cycles = rules.Cycles[(int)rule] * times;
            if (pc - flash.Start >= flash.Bytes) {
                (rule, cycles) = (Rule.RamCode, rules.Cycles[(int)Rule.RamCode] * cycles);
            }
            Cycles += cycles;
            UnverifiedCycles += rules.Unverified[(int)rule] ? cycles : 0;
            if (Ledger != null && cycles != 0) {
                var key = (pc, rules.Names[(int)rule]);
                Ledger[key] = Ledger.GetValueOrDefault(key) + cycles;
            }
        }

        private const int NoRun = -1;
        private const uint Always = 14;

        // Stand for a predecessor that left nothing behind: a taken branch, a skipped access.
        private static readonly Instruction Nothing = new Instruction { Kind = Kind.Simple };
        private static readonly Instruction SkippedNarrow = new Instruction { Kind = Kind.Simple };
        private static readonly Instruction SkippedWide = new Instruction { Kind = Kind.Simple, Wide = true };

        private readonly Rules rules;
        private readonly Flash flash;
        private readonly FetchQueue fetch;
        private readonly Divider divider;
        private readonly Action<uint, uint> unpriced;

        private uint pc;
        private Instruction previous = Nothing;
        private Instruction branch, beforeBranch; // until the next block shows whether it was taken
        private bool branchMayFallThrough, atTarget;
        private bool fetchIsAhead, fetchWasAhead; // after the last instruction, and the one before
        private uint itState, condition;          // ITSTATE, and what it asks of this instruction
        private int misalignedRun = NoRun;
    }
}
