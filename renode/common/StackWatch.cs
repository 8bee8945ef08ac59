// Reports each value that the stack pointer takes, even within a block.
//
// Renode tells that to its guest profiler alone, and has no public way to plug in another one.
using System;
using System.Reflection;
using Antmicro.Renode.Peripherals.CPU;
using Antmicro.Renode.Peripherals.CPU.GuestProfiling;

namespace Antmicro.Renode.Peripherals.Curvebench
{
    public sealed class StackWatch : BaseProfiler
    {
        public static void Attach(TranslationCPU cpu, Action<ulong> moved)
        {
            if (cpu is ARMv8A) {
                // There the report takes one of the translator's 512 labels for each instruction of a block.
                cpu.MaximumBlockSize = 128;
            }
            Member("profiler").SetValue(cpu, new StackWatch(cpu, moved));
            ((Action<int>)Member("TlibEnableGuestProfiler").GetValue(cpu))(1);
        }

        public override void OnStackPointerChange(ulong address, ulong before, ulong after, ulong instructions) => moved(after);

        public override void StackFrameAdd(ulong address, ulong returnAddress, ulong instructions) { }

        public override void StackFramePop(ulong address, ulong returnAddress, ulong instructions) { }

        public override void OnContextChange(ulong context) { }

        public override void InterruptEnter(ulong number) { }

        public override void InterruptExit(ulong number) { }

        public override void FlushBuffer() { }

        // The core calls this at each reset, and goes on reporting.
        public override void Dispose() { }

        private StackWatch(TranslationCPU cpu, Action<ulong> moved) : base(cpu, false, null)
        {
            this.moved = moved;
        }

        private static FieldInfo Member(string name) => typeof(TranslationCPU).GetField(name, BindingFlags.Instance | BindingFlags.NonPublic);

        private readonly Action<ulong> moved;
    }
}
