// The Cortex-M4 timing model: decides which rules of rules.csv apply to each executed instruction.
// It sees encodings, addresses and the operands of divisions, and nothing else.
using System;
using System.Collections.Generic;
using System.Linq;

namespace Antmicro.Renode.Peripherals.Curvebench
{
    public sealed class Pipeline : TimingModel
    {
        public Pipeline(Tap tap, Rules rules) : base(tap, rules)
        {
            prices = Enum.GetNames<Cost>().Select(name => (rules[name], rules[name].Number("cycles"))).ToArray();
            flash = tap.Machine.GetPeripheralsOfType<IHasFlash>().Single().Flash;
            fetch = new FetchQueue(flash);
            slowBanks = tap.Machine.GetPeripheralsOfType<SlowBank>().ToArray();
            divider = new Divider(tap.Machine, tap.Cpu);
        }

        public override bool WatchesData => true;

        public override void Reset()
        {
            previous = Nothing;
            branch = null;
            itState = 0;
            (awake, storeIsWaking) = (null, false);
            divider.Reset();
        }

        // A count must not depend on how long the firmware had waited for its request.
        public override void CounterSwitched()
        {
            flash.StartClockAt(Cycles);
            divider.WatchCode(flash);
        }

        public override void Arrive(uint address, bool jumped)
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
                (awake, storeIsWaking) = (null, false);
                misalignedRun = NoRun;
                fetchIsAhead = false;
            }
        }

        public override void Execute(Block block, int from, int to, List<DataAccess> accesses)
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
                    Charge(Cost.Execute);
                    instruction = instruction.Wide ? SkippedWide : SkippedNarrow;
                } else if (instruction.UsesMemory || access > first || !ChargeOther(instruction)) {
                    Refuse(pc, block.Encodings[i]);
                }
                if (slowBanks.Length > 0) {
                    ChargeBank(instruction, accesses, first, access);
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
                Charge(Cost.MisalignedTarget);
            }
            misalignedRun = misaligned && misalignedRun != NoRun ? misalignedRun + 1 : NoRun;
            if (misalignedRun == 3) {
                Charge(Cost.MisalignedRun);
                misalignedRun = NoRun;
            }
            if (flash.WaitStates > 0) {
                Charge(Cost.FlashFetch, fetch.Stall(pc, instruction.Wide, atTarget, Cycles));
            }
            atTarget = false;
        }

        private void ChargeMemory(Instruction instruction, List<DataAccess> accesses, int first, int end)
        {
            var afterLoad = previous.Kind == Kind.Load;
            var afterMultiple = previous.Kind == Kind.LoadMultiple || previous.Kind == Kind.StoreMultiple;
            var dependent = NeedsPrevious(instruction);
            var pipelined = afterLoad && !dependent;
            var loads = instruction.Kind != Kind.Store && instruction.Kind != Kind.StoreMultiple;

            // A load's or a multiple's own last cycle covers the wait for its result.
            if (loads && previous.Kind == Kind.Store && !previous.Indexed) {
                Charge(Cost.StoreDrain);
            } else if (dependent && !afterLoad && !afterMultiple) {
                Charge(Cost.AddressWait);
            }

            switch (instruction.Kind) {
            case Kind.Load:
                Charge(instruction.UsesFpu ? Cost.FpuMemory : Cost.Load);
                Charge(Cost.LoadStart, pipelined ? 0 : 1);
                break;
            case Kind.Store:
                Charge(instruction.UsesFpu ? Cost.FpuMemory : Cost.Store, pipelined ? 0 : 1);
                Charge(Cost.StoreIndexed, instruction.Indexed ? 1 : 0);
                break;
            case Kind.TableBranch:
                Charge(Cost.TableBranch);
                break;
            default:
                Charge(Cost.MultipleStart);
                break;
            }

            var multiple = instruction.Kind == Kind.LoadMultiple || instruction.Kind == Kind.StoreMultiple;
            for (var i = first; i < end; i++) {
                var (address, width) = (accesses[i].Address, accesses[i].Width);
                if (multiple) {
                    Charge(Cost.MultipleWord, width / 4);
                } else if ((address & (width - 1)) != 0) {
                    Charge(Cost.MisalignedData, width == 4 && (address & 1) != 0 ? 2 : 1);
                }
                if (loads && flash.WaitStates > 0) {
                    Charge(Cost.FlashData, flash.Read(address, Cycles, isData: true) - Cycles);
                }
            }
        }

        // A slow bank's bus sleeps as soon as one cycle passes without an address on it. So it is
        // awake only after a single store, or for an access that overlaps a single load. The core goes
        // on while a single store wakes it, and waits only if the next instruction accesses memory too.
        private void ChargeBank(Instruction instruction, List<DataAccess> accesses, int first, int end)
        {
            SlowBank bank = null;
            if (end > first) {
                foreach (var each in slowBanks) {
                    bank = each.Holds(accesses[first].Address) ? each : bank;
                }
                Charge(Cost.BankWake, storeIsWaking ? 1 : 0);
            }
            var single = instruction.Kind == Kind.Load || instruction.Kind == Kind.Store;
            var follows = previous.Kind == Kind.Store || (previous.Kind == Kind.Load && single && !NeedsPrevious(instruction));
            var wakes = bank != null && !(bank == awake && follows);
            storeIsWaking = wakes && instruction.Kind == Kind.Store;
            Charge(Cost.BankWake, wakes && !storeIsWaking ? 1 : 0);
            awake = bank;
        }

        // False if no rule covers the instruction.
        private bool ChargeOther(Instruction instruction)
        {
            switch (instruction.Kind) {
            case Kind.Unpriced:
                return false;
            case Kind.It:
                var fetched = (pc & 2) != 0 || fetchWasAhead;
                Charge(Cost.It, !previous.Wide && previous != Nothing && fetched ? 0 : 1);
                break;
            case Kind.Vmov:
                Charge(Cost.Vmov, instruction.Words);
                break;
            case Kind.Fpu:
                Charge(Cost.Fpu);
                break;
            case Kind.FpuAccumulate:
                Charge(Cost.FpuAccumulate);
                break;
            case Kind.FpuDivide:
                Charge(Cost.FpuDivide);
                break;
            case Kind.StatusRegister:
                Charge(Cost.StatusRegister);
                break;
            case Kind.Hint:
                Charge(Cost.Hint);
                break;
            case Kind.Barrier:
                Charge(Cost.Barrier);
                break;
            case Kind.InstructionBarrier:
                Charge(Cost.InstructionBarrier);
                break;
            case Kind.Divide:
                var seen = divider.TakeSteps(pc, out var steps);
                var runs = !seen || divider.Passes(condition);
                Charge(runs ? Cost.Divide : Cost.Execute);
                Charge(Cost.DivideStep, runs ? steps : 0);
                break;
            default:
                Charge(Cost.Execute);
                break;
            }
            return true;
        }

        private bool NeedsPrevious(Instruction instruction) => (instruction.Addresses & (previous.Writes | previous.WritesBack)) != 0;

        private static bool Branches(Instruction instruction) =>
            (instruction.Kind >= Kind.Branch && instruction.Kind <= Kind.Return) || (instruction.Writes & Decoder.Pc) != 0;

        private void ChargeTakenBranch()
        {
            switch (branch.Kind) {
            case Kind.Load:
            case Kind.LoadMultiple:
                Charge(Cost.LoadPc);
                break;
            case Kind.CompareBranch:
            case Kind.BranchRegister:
                Charge(Cost.BranchLate);
                break;
            case Kind.Return:
                Charge(Cost.Branch);
                Charge(Cost.ReturnWait, (beforeBranch.Writes & Decoder.Lr) != 0 ? 1 : 0);
                break;
            default:
                Charge(Cost.Branch);
                break;
            }
        }

        private void Charge(Cost cost, long times = 1)
        {
            if (pc - flash.Start >= flash.Bytes) {
                (cost, times) = (Cost.RamCode, prices[(int)cost].Cycles * times);
            }
            var (rule, cycles) = prices[(int)cost];
            Charge(pc, rule, cycles * times);
        }

        // One for each row of rules.csv.
        private enum Cost {
            Execute, Load, LoadStart, Store, StoreIndexed, StoreDrain, MultipleStart, MultipleWord, AddressWait,
            MisalignedData, Branch, ReturnWait, LoadPc, MisalignedTarget, MisalignedRun, Vmov, It, BranchLate,
            TableBranch, FpuMemory, Fpu, FpuAccumulate, FpuDivide, StatusRegister, Divide, DivideStep, Hint,
            Barrier, InstructionBarrier, RamCode, BankWake, FlashFetch, FlashData
        }

        private const int NoRun = -1;
        private const uint Always = 14;

        // Stand for a predecessor that left nothing behind: a taken branch, a skipped access.
        private static readonly Instruction Nothing = new Instruction { Kind = Kind.Simple };
        private static readonly Instruction SkippedNarrow = new Instruction { Kind = Kind.Simple };
        private static readonly Instruction SkippedWide = new Instruction { Kind = Kind.Simple, Wide = true };

        private readonly (Rule Rule, int Cycles)[] prices;
        private readonly Flash flash;
        private readonly FetchQueue fetch;
        private readonly Divider divider;
        private readonly SlowBank[] slowBanks;

        private uint pc;
        private Instruction previous = Nothing;
        private Instruction branch, beforeBranch; // until the next block shows whether it was taken
        private bool branchMayFallThrough, atTarget;
        private bool fetchIsAhead, fetchWasAhead; // after the last instruction, and the one before
        private uint itState, condition;          // ITSTATE, and what it asks of this instruction
        private int misalignedRun = NoRun;
        private SlowBank awake;                   // the one that the last instruction used
        private bool storeIsWaking;
    }
}
