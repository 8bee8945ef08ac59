// Follows the core block by block, for the cycle counter, the timing model and the recorder.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using Antmicro.Renode.Core;
using Antmicro.Renode.Logging.Profiling;
using Antmicro.Renode.Peripherals.CPU;

namespace Antmicro.Renode.Peripherals.Curvebench
{
    // Consecutive instructions that the emulator runs as one piece.
    public sealed class Block
    {
        public uint[] Addresses; // one more than there are instructions: the last is the end
        public uint[] Encodings; // a 32-bit Thumb instruction has its first halfword on top
        public bool Thumb;
        public bool SetsPmu;     // it writes a register that controls a Cortex-A's cycle counter
        public object Decoded;   // kept here by the timing model
    }

    public struct DataAccess
    {
        public uint Pc; // within the instruction, but not always its first halfword
        public uint Address;
        public uint Width;
    }

    public class Tap : IPeripheral
    {
        public Tap(IMachine machine, TranslationCPU cpu)
        {
            Machine = machine;
            Cpu = cpu;
            cpu.SetHookAtBlockBegin(BeginBlock);
            cpu.SetHookAtBlockEnd(EndBlock);
        }

        // After a block has run, with the number of its instructions that did.
        public event Action<Block, int> BlockEnded;

        public IMachine Machine { get; }

        public TranslationCPU Cpu { get; }

        public TimingModel Model { get; private set; }

        public ICounter Counter { private get; set; }

        public long Instructions { get; private set; }

        // Modelled cycles, or instructions when there is no model.
        public long Ticks => Model?.Cycles ?? Instructions;

        public void Reset()
        {
            blocks.Clear();
            accesses.Clear();
            current = null;
            recorder?.Abandon();
            Model?.Reset();
        }

        // Only one core's model is ever compiled.
        public void EnableModel(string rulesFile)
        {
            var core = typeof(Tap).Assembly.GetTypes().Single(type => type.IsSubclassOf(typeof(TimingModel)) && !type.IsAbstract);
            var arguments = new object[] { this, new Rules(rulesFile) };
            Model = (TimingModel)core.GetConstructors().Single().Invoke(BindingFlags.DoNotWrapExceptions, null, arguments, null);
            if (Model.WatchesData) {
                WatchData();
            }
        }

        public void Refuse(uint address, uint encoding, bool conditional)
        {
            if (Counter.StopAtUnpriced(encoding, conditional)) {
                recorder?.Unpriced(address);
            }
        }

        // Records each call that returns to `returnAddress` in `directory`; see Recorder.
        public void Record(string directory, uint returnAddress, bool trace)
        {
            recorder = new Recorder(Machine, this, directory, returnAddress, trace);
            if (trace) {
                WatchData();
            }
        }

        // Accounts for the instructions before the one that is now accessing a peripheral.
        public void CatchUp()
        {
            var index = current == null ? -1 : Array.IndexOf(current.Addresses, (uint)Cpu.PC.RawValue);
            if (index > done) {
                Deliver(index);
            }
        }

        // This hook slows the emulator about fivefold, so it is installed only when needed.
        private void WatchData()
        {
            Cpu.SetHookAtMemoryAccess((pc, operation, address, physical, width, value) => {
                if (operation != MemoryOperation.InsnFetch) {
                    accesses.Add(new DataAccess { Pc = (uint)pc, Address = (uint)address, Width = width });
                }
            });
        }

        private void BeginBlock(ulong pc, uint count)
        {
            var address = (uint)pc;
            var key = pc << 32 | count;
            if (!blocks.TryGetValue(key, out current)) {
                blocks[key] = current = ReadBlock(address, (int)count);
            }
            done = 0;
            accesses.Clear();
            Model?.Arrive(address, address != next);
            if (address != next) {
                recorder?.Jump(next, address);
            }
            if (current.SetsPmu) {
                recorder?.SetPmu();
            }
            next = address;
        }

        private void EndBlock(ulong pc, uint count)
        {
            if (current != null && count > done) {
                Deliver((int)count);
                BlockEnded?.Invoke(current, (int)count);
            }
        }

        private void Deliver(int upTo)
        {
            Model?.Execute(current, done, upTo, accesses);
            recorder?.Touch(accesses);
            accesses.Clear();
            Instructions += upTo - done;
            done = upTo;
            next = current.Addresses[upTo];
        }

        private Block ReadBlock(uint address, int count)
        {
            var thumb = (Cpu.CurrentBlockDisassemblyFlags & 1) != 0;
            var block = new Block { Addresses = new uint[count + 1], Encodings = new uint[count], Thumb = thumb };
            for (var i = 0; i < count; i++) {
                block.Addresses[i] = address;
                uint encoding = Machine.SystemBus.ReadWord(address);
                address += 2;
                if (!thumb || encoding >= 0xE800) {
                    uint second = Machine.SystemBus.ReadWord(address);
                    encoding = thumb ? encoding << 16 | second : second << 16 | encoding;
                    address += 2;
                }
                block.Encodings[i] = encoding;
                block.SetsPmu |= SetsPmu(encoding);
            }
            block.Addresses[count] = address;
            return block;
        }

        // MSR to a PMU register or PMCCFILTR_EL0; or MCR p15, 0 to c9, c12 or c13, in ARM or Thumb.
        private bool SetsPmu(uint encoding) => Cpu is ARMv8A
            ? (encoding & 0xFFFFFE00) == 0xD51B9C00 || (encoding & 0xFFFFFFE0) == 0xD51BEFE0
            : (encoding & 0x0FFF0F1E) == 0x0E090F1C && encoding >> 28 != 15;

        private readonly Dictionary<ulong, Block> blocks = new Dictionary<ulong, Block>();
        private readonly List<DataAccess> accesses = new List<DataAccess>();
        private Recorder recorder;
        private Block current;
        private int done;
        private uint next;
    }
}
