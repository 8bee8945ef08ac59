// What the models of the chips share: a UART line, a watchdog, and a way to refuse a setting.
//
// A chip model is one peripheral over its whole register space, because the strictness lies in
// how the parts depend on each other: a UART works only with its clock gate, its pins and a
// divisor that suits the real clock tree.
using System;
using System.Collections.Generic;
using Antmicro.Renode.Core;
using Antmicro.Renode.Logging;
using Antmicro.Renode.Peripherals.Bus;
using Antmicro.Renode.Peripherals.UART;
using Antmicro.Renode.Time;

namespace Antmicro.Renode.Peripherals.Curvebench
{
    public abstract class Chip : IUART, IDoubleWordPeripheral, IWordPeripheral, IBytePeripheral, IAbsoluteAddressAware
    {
        protected Chip(IMachine machine, Tap tap, SerialLine line)
        {
            this.machine = machine;
            this.tap = tap;
            this.line = line;
            machine.ObtainManagedThread(CheckWatchdog, WatchdogChecksPerSecond, "watchdog", this).Start();
        }

        public event Action<byte> CharReceived;

        public uint BaudRate => SerialLine.Baud;

        public Bits StopBits => Bits.One;

        public Parity ParityBit => Parity.None;

        public void Reset()
        {
            UseLine(line.Reset);
            registers.Clear();
            ResetCause = nextResetCause;
            nextResetCause = Cause.Software;
            FeedWatchdog();
        }

        public void WriteChar(byte value)
        {
            if (CanReceive && BaudIsRight()) {
                UseLine(() => line.SendFromHost(value));
            }
        }

        public void SetAbsoluteAddress(ulong address) => accessed = (uint)address;

        public uint ReadDoubleWord(long offset) => Read(accessed);

        public ushort ReadWord(long offset) => (ushort)Read(accessed);

        public byte ReadByte(long offset) => (byte)Read(accessed);

        public void WriteDoubleWord(long offset, uint value) => Write(accessed, value);

        public void WriteWord(long offset, ushort value) => Write(accessed, value);

        public void WriteByte(long offset, byte value) => Write(accessed, value);

        protected enum Cause { Power, Software, Watchdog }

        // A register's value: as last written, or as after reset.
        protected uint this[uint address]
        {
            get => registers.TryGetValue(address, out var value) ? value : ResetValue(address);
            set => registers[address] = value;
        }

        protected Cause ResetCause { get; private set; }

        // No real chip answers this. The low bit says that the counter gives modelled cycles.
        protected uint EmulatorId => 0xCB000000u | (tap.Model != null ? 1u : 0u);

        protected long Now => tap.Ticks;

        protected bool Overrun => UseLine(() => line.Overrun);

        protected abstract double CoreHz { get; }

        protected abstract bool CanReceive { get; }

        protected abstract bool CanTransmit { get; }

        // What the divisor and the clock tree really give.
        protected abstract double Baud { get; }

        // By what fraction the oscillator behind the UART may be off.
        protected virtual double ClockError => 0;

        // Core cycles without a feed after which the watchdog resets the chip; 0 while it is off.
        protected virtual double WatchdogCycles => 0;

        protected abstract uint ResetValue(uint address);

        protected abstract uint Read(uint address);

        protected abstract void Write(uint address, uint value);

        protected static uint Field(uint value, int lowest, int width) => value >> lowest & ((1u << width) - 1);

        protected static bool Bit(uint value, int index) => Field(value, index, 1) != 0;

        // The collector ends the run on any such line in the log.
        protected void Require(bool condition, string violation)
        {
            if (!condition) {
                this.Log(LogLevel.Error, "silicon would not allow this: {0}", violation);
            }
        }

        protected void FeedWatchdog() => fedAt = Now;

        // For a read of the UART's status. Firmware that only waits is not worth emulating, so
        // virtual time skips ahead and the host's core gets a rest.
        protected bool PollReceiver()
        {
            if (UseLine(line.Poll)) {
                emptyPolls = 0;
                return true;
            }
            if (++emptyPolls % IdlePolls == 0) {
                System.Threading.Thread.Sleep(1);
                tap.Cpu.SkipTime(TimeInterval.FromMilliseconds(1));
                tap.Cpu.RequestReturn();
            }
            return false;
        }

        protected uint Receive() => UseLine(line.Take);

        protected void ClearOverrun() => UseLine(line.ClearOverrun);

        protected void Transmit(uint value)
        {
            emptyPolls = 0;
            if (CanTransmit && BaudIsRight()) {
                UseLine(line.Transmit);
                CharReceived?.Invoke((byte)value);
            }
        }

        // Brings the line up to the core's time first. The host's bytes come from another thread.
        private T UseLine<T>(Func<T> use)
        {
            lock (line) {
                line.Pass((Now - lineUsedAt) / CoreHz);
                lineUsedAt = Now;
                return use();
            }
        }

        private void UseLine(Action use) => UseLine(() => { use(); return true; });

        private bool BaudIsRight()
        {
            var right = Math.Abs(Baud / SerialLine.Baud - 1) + ClockError < BaudTolerance;
            Require(right, right ? null : $"the UART runs at {Baud:F0} baud, not {SerialLine.Baud}");
            return right;
        }

        private void CheckWatchdog()
        {
            if (WatchdogCycles > 0 && Now - fedAt > WatchdogCycles) {
                FeedWatchdog();
                nextResetCause = Cause.Watchdog;
                machine.RequestReset();
            }
        }

        private const double BaudTolerance = 0.02;
        private const uint WatchdogChecksPerSecond = 100;
        private const int IdlePolls = 16;

        private readonly IMachine machine;
        private readonly Tap tap;
        private readonly SerialLine line;
        private readonly Dictionary<uint, uint> registers = new Dictionary<uint, uint>();
        private Cause nextResetCause = Cause.Power;
        private uint accessed;
        private long fedAt, lineUsedAt;
        private int emptyPolls;
    }
}
