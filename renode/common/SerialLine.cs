// The two wires of a UART and the buffers at the chip's end, which overrun when they are not read.
//
// The line keeps a time of its own, in seconds. It moves with the core's cycles, and leaps where
// firmware would only wait: for a byte that is on its way, or for room to transmit. So nothing is
// emulated just to pass time, and a slow host can only widen the gaps between its bytes.
using System;
using System.Collections.Generic;

namespace Antmicro.Renode.Peripherals.Curvebench
{
    // How the flag that reports an overrun behaves.
    public enum OverrunFlag
    {
        ClearedByWriting,
        ClearedByReading, // the status, and then the data
        BlocksUntilRead,  // likewise, and nothing is received while it is set
    }

    public sealed class SerialLine
    {
        public const uint Baud = 115200;

        // The depths leave out the shift registers.
        public SerialLine(int receiveDepth, int transmitDepth, OverrunFlag flag)
        {
            this.receiveDepth = receiveDepth;
            this.transmitDepth = transmitDepth;
            this.flag = flag;
        }

        public bool Overrun { get; private set; }

        public void Reset()
        {
            onTheirWay.Clear();
            received.Clear();
            ClearOverrun();
            lastArrival = sentUntil = now;
        }

        public void Pass(double seconds) => AdvanceTo(now + seconds);

        // The host has each transmitted byte at once, so its answer starts no earlier than their end.
        public void SendFromHost(byte value)
        {
            lastArrival = Math.Max(Math.Max(now, sentUntil), lastArrival) + ByteSeconds;
            onTheirWay.Enqueue((lastArrival, value));
        }

        // A read of the status: whether there is a byte to take.
        public bool Poll()
        {
            if (received.Count == 0 && onTheirWay.Count > 0) {
                AdvanceTo(onTheirWay.Peek().Arrival);
            }
            overrunSeen = Overrun;
            return received.Count > 0;
        }

        // A read of the data. With nothing new, it gives the last byte again.
        public byte Take()
        {
            if (overrunSeen && flag != OverrunFlag.ClearedByWriting) {
                ClearOverrun();
            }
            return data = received.Count > 0 ? received.Dequeue() : data;
        }

        public void ClearOverrun() => Overrun = overrunSeen = false;

        public void Transmit()
        {
            AdvanceTo(sentUntil - transmitDepth * ByteSeconds);
            sentUntil = Math.Max(sentUntil, now) + ByteSeconds;
        }

        private void AdvanceTo(double time)
        {
            now = Math.Max(now, time);
            while (onTheirWay.Count > 0 && onTheirWay.Peek().Arrival <= now) {
                var value = onTheirWay.Dequeue().Value;
                if (received.Count == receiveDepth || (Overrun && flag == OverrunFlag.BlocksUntilRead)) {
                    Overrun = true;
                } else {
                    received.Enqueue(value);
                }
            }
        }

        private const double ByteSeconds = 10.0 / Baud;

        private readonly int receiveDepth, transmitDepth;
        private readonly OverrunFlag flag;
        private readonly Queue<(double Arrival, byte Value)> onTheirWay = new Queue<(double, byte)>();
        private readonly Queue<byte> received = new Queue<byte>();
        private double now, lastArrival, sentUntil;
        private bool overrunSeen;
        private byte data;
    }
}
