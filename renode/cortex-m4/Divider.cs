// Captures the operands of UDIV and SDIV, the only instructions whose cost depends on their data.
using System;
using System.Collections.Generic;
using System.Numerics;
using Antmicro.Renode.Core;
using Antmicro.Renode.Peripherals.CPU;

namespace Antmicro.Renode.Peripherals.Curvebench
{
    public sealed class Divider
    {
        public Divider(IMachine machine, TranslationCPU cpu)
        {
            this.machine = machine;
            this.cpu = cpu;
        }

        public void Reset()
        {
            sites = null;
        }

        // Hooks every place in flash that reads as a division. One that is really data, or the
        // middle of another instruction, is never reached.
        public void WatchCode(Flash flash)
        {
            hits = 0;
            if (sites != null && usualBlockSize == 0) {
                return;
            }
            if (usualBlockSize != 0) {
                // This flushes the running block, which is safe as the tap keeps blocks unchained.
                cpu.MaximumBlockSize = usualBlockSize;
                usualBlockSize = 0;
            }
            cpu.RemoveHooks(Hit);
            sites = new HashSet<ulong>();
            var code = machine.SystemBus.ReadBytes(flash.Start, (int)flash.Bytes);
            for (var offset = 0; offset + 4 <= code.Length; offset += 2) {
                if (code[offset + 1] == 0xFB && Decoder.Decode(EncodingAt(code, offset)).Kind == Kind.Divide) {
                    sites.Add(flash.Start + (ulong)offset);
                    cpu.AddHook(flash.Start + (ulong)offset, Hit);
                }
            }
        }

        public void BeginBlock(uint address)
        {
            if (usualBlockSize != 0 && sites?.Contains(address) == true) {
                Capture(address);
            }
        }

        // False if the operands were not seen, as for code in RAM. It then takes the most steps.
        public bool TakeSteps(uint address, out int steps)
        {
            steps = address == capturedAt ? capturedSteps : MaxSteps;
            return address == capturedAt;
        }

        // Whether the flags at the latest division met a condition code.
        public bool Passes(uint condition)
        {
            bool Flag(int bit) => (capturedFlags >> bit & 1) != 0;
            var (n, z, c, v) = (Flag(31), Flag(30), Flag(29), Flag(28));
            var holds = (condition >> 1) switch { 0 => z, 1 => c, 2 => n, 3 => v, 4 => c && !z, 5 => n == v, 6 => n == v && !z, _ => true };
            return holds != ((condition & 1) != 0);
        }

        // A hook costs a millisecond, so a call that keeps dividing goes on without them, in blocks
        // of one instruction.
        private void Hit(ICpuSupportingGdb core, ulong address)
        {
            Capture(address);
            if (++hits == MaxHits) {
                cpu.RemoveHooks(Hit);
                usualBlockSize = cpu.MaximumBlockSize;
                cpu.MaximumBlockSize = 1;
            }
        }

        private void Capture(ulong address)
        {
            var encoding = EncodingAt(machine.SystemBus.ReadBytes(address, 4), 0);
            var signed = (encoding & 1u << 21) == 0;
            var longer = Length(encoding >> 16 & 15, signed) - Length(encoding & 15, signed);
            capturedAt = address;
            capturedFlags = cpu.GetRegister(StatusRegister).RawValue;
            capturedSteps = longer < 0 ? 0 : Math.Min(2 + (longer + 3) / 4, MaxSteps);
        }

        private int Length(uint register, bool signed)
        {
            var value = (uint)cpu.GetRegister((int)register).RawValue;
            return 32 - BitOperations.LeadingZeroCount(signed && (int)value < 0 ? 0 - value : value);
        }

        private static uint EncodingAt(byte[] code, int offset) => BitOperations.RotateLeft(BitConverter.ToUInt32(code, offset), 16);

        private const int StatusRegister = 25, MaxHits = 200, MaxSteps = 10;

        private readonly IMachine machine;
        private readonly TranslationCPU cpu;
        private HashSet<ulong> sites;
        private int hits;
        private int usualBlockSize; // 0 unless blocks are cut short
        private ulong capturedAt = ulong.MaxValue, capturedFlags;
        private int capturedSteps;
    }
}
