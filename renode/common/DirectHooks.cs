// Has the translated code call the tap's hooks itself, which about halves the time of a long call.
//
// On its own way there, Renode translates each address, searches its breakpoints, and prepares for
// a hook that pauses the machine. The tap needs none of that.
using System;
using System.Reflection;
using System.Runtime.InteropServices;
using Antmicro.Renode.Logging.Profiling;
using Antmicro.Renode.Peripherals.CPU;

namespace Antmicro.Renode.Peripherals.Curvebench
{
    public static class DirectHooks
    {
        // For when the tap has set all its hooks.
        public static void CallHooksDirectly(this TranslationCPU cpu)
        {
            var begin = Member<Action<ulong, uint>>(cpu, "blockBeginUserHook");
            var end = Member<Action<ulong, uint>>(cpu, "blockFinishedHook");
            var access = Member<MemoryAccessHook>(cpu, "memoryAccessHook");
            var breakpoints = Member<object>(cpu, "hooks");
            var anyIsOff = (Func<bool>)Delegate.CreateDelegate(typeof(Func<bool>), breakpoints, "get_IsAnyInactive");
            var turnOn = (Action)Delegate.CreateDelegate(typeof(Action), breakpoints, "Reactivate");
            onBegin = (pc, count) => {
                if (anyIsOff()) { // a breakpoint that has just been hit, as the divider's are
                    turnOn();
                }
                begin(pc, count);
                return cpu.IsPaused || cpu.IsHalted ? 0u : 1u;
            };
            onEnd = end.Invoke;
            onAccess = (pc, operation, address, width, value) => access(pc, (MemoryOperation)operation, address, address, width, value);

            var library = NativeLibrary.Load(Member<string>(cpu, "libraryFile"));
            Attach(library, "FuncUInt32UInt64UInt32__OnBlockBegin", onBegin);
            Attach(library, "ActionUInt64UInt32__OnBlockFinished", onEnd);
            Attach(library, "ActionUInt64UInt32UInt64UInt32UInt64__OnMemoryAccess", onAccess);
            NativeLibrary.Free(library); // the core still holds it
        }

        private static void Attach(IntPtr library, string name, Delegate hook)
        {
            var setter = NativeLibrary.GetExport(library, $"renode_external_attach__{name}");
            Marshal.GetDelegateForFunctionPointer<Setter>(setter)(Marshal.GetFunctionPointerForDelegate(hook));
        }

        private static T Member<T>(TranslationCPU cpu, string name) =>
            (T)typeof(TranslationCPU).GetField(name, BindingFlags.Instance | BindingFlags.NonPublic).GetValue(cpu);

        private delegate void Setter(IntPtr hook);
        private delegate uint BlockBegin(ulong pc, uint count); // 0 leaves the block unrun
        private delegate void BlockEnd(ulong pc, uint count);
        private delegate void Access(ulong pc, uint operation, ulong address, uint width, ulong value);

        // These keep the hooks from the garbage collector. A process runs one core at a time.
        private static BlockBegin onBegin;
        private static BlockEnd onEnd;
        private static Access onAccess;
    }
}
