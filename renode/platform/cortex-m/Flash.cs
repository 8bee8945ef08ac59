// Flash with wait states: lines, a next-line prefetch, caches, and the core's fetch queue in front.
// Times are core cycles. A read that waits for nothing is ready at the time it is made.
using System;

namespace Antmicro.Renode.Peripherals.Curvebench
{
    public interface IHasFlash : IPeripheral
    {
        Flash Flash { get; }
    }

    // Set-associative, least recently used.
    public sealed class LineCache
    {
        public LineCache(int sets, int ways)
        {
            this.sets = sets;
            this.ways = ways;
            lines = new uint[sets * ways];
            Clear();
        }

        public void Clear() => Array.Fill(lines, Flash.NoLine);

        public bool Holds(uint line) => Set(line).IndexOf(line) >= 0;

        // Makes the line the most recent of its set, in place of the oldest if it was absent.
        public void Use(uint line)
        {
            var set = Set(line);
            var age = set.IndexOf(line);
            set.Slice(0, age < 0 ? ways - 1 : age).CopyTo(set.Slice(1));
            set[0] = line;
        }

        private Span<uint> Set(uint line) => lines.AsSpan((int)(line % sets) * ways, ways);

        private readonly int sets, ways;
        private readonly uint[] lines;
    }

    // A chip's own class keeps the public fields in step with what the firmware writes.
    public class Flash
    {
        public const uint NoLine = uint.MaxValue;

        public uint Start, Bytes, LineBytes;
        public int WaitStates;
        public int ClockPeriod = 1; // a read of the array starts only on an edge of the flash clock
        public LineCache CodeCache, DataCache; // null while off; they may be one and the same
        public bool PrefetchCode, PrefetchData;
        public bool CachesPrefetchedLines; // otherwise only a line that was waited for is kept

        public void StartClockAt(long time)
        {
            clockOrigin = time;
            busyUntil = prefetchReady = 0;
        }

        // When the word at `address`, asked for at `time`, is there.
        public long Read(uint address, long time, bool isData)
        {
            var line = address / LineBytes;
            ref var latest = ref isData ? ref latestData : ref latestCode;
            var cache = isData ? DataCache : CodeCache;
            if (address - Start >= Bytes || (line == latest && (!isData || cache != null))) {
                return time;
            }
            latest = line;

            var cached = cache != null && cache.Holds(line);
            var ready = cached ? time : line == prefetched ? Math.Max(time, prefetchReady) : ReadArray(time);
            if (cached || ready > time || CachesPrefetchedLines) {
                cache?.Use(line);
            }
            if ((isData ? PrefetchData : PrefetchCode) && prefetched != line + 1 && cache?.Holds(line + 1) != true) {
                prefetched = line + 1;
                prefetchReady = ReadArray(ready);
            }
            return ready;
        }

        private long ReadArray(long time)
        {
            var start = Math.Max(time, busyUntil);
            start += ((clockOrigin - start) % ClockPeriod + ClockPeriod) % ClockPeriod;
            busyUntil = start + WaitStates + 1;
            return start + WaitStates;
        }

        private uint latestCode = NoLine, latestData = NoLine, prefetched = NoLine;
        private long clockOrigin, busyUntil, prefetchReady;
    }

    // The core fetches a word a cycle into a queue of three, and so runs a little ahead of itself.
    public sealed class FetchQueue
    {
        public FetchQueue(Flash flash)
        {
            this.flash = flash;
        }

        // Cycles that the instruction, due to start at `now`, must wait.
        public long Stall(uint address, bool wide, bool atTarget, long now)
        {
            var lastWord = (address + (wide ? 2u : 0u)) / 4;
            if (atTarget || lastWord + 1 - nextWord > 2) {
                // The branch rules have paid for a refill without waits.
                nextWord = address / 4;
                ready = now - (lastWord - nextWord) - 1;
                Array.Clear(neededAt);
            }
            for (; nextWord <= lastWord; nextWord++) {
                ref var slot = ref neededAt[nextWord % Words];
                ready = flash.Read(4 * nextWord, Math.Max(ready + 1, Math.Min(slot + RefillCycles, now)), isData: false);
                slot = Math.Max(ready, now);
            }
            return Math.Max(ready - now, 0);
        }

        private const int Words = 3;
        private const int RefillCycles = 2; // from a word's use until its successor can be there

        private readonly Flash flash;
        private readonly long[] neededAt = new long[Words];
        private uint nextWord;
        private long ready;
    }
}
