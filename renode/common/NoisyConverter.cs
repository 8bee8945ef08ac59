// An ADC on an unconnected pin. Its noise is pseudo-random and the same in every run: it tests the
// driver and the health tests, and says nothing about a real pin.
namespace Antmicro.Renode.Peripherals.Curvebench
{
    // Chosen in the Monitor, as in `chip Noise Stuck`.
    public enum Noise
    {
        Healthy, // 16 codes, equally likely
        Stuck,   // one code
        Biased,  // one code in seven samples of eight
        Absent,  // no conversion ever ends
    }

    public sealed class NoisyConverter
    {
        public NoisyConverter(int bits)
        {
            level = (1u << bits) / 3;
        }

        public void Start() => pollsLeft = PollsPerConversion;

        // Whether a result is ready. Firmware that does not wait for this gets the result before.
        public bool Poll(Noise noise)
        {
            if (pollsLeft > 0 && noise != Noise.Absent && --pollsLeft == 0) {
                conversions++;
                var moves = noise == Noise.Healthy || (noise == Noise.Biased && conversions % 8 == 0);
                result = level + (moves ? NextRandom() >> 28 : 0);
                ready = true;
            }
            return ready;
        }

        public uint TakeResult()
        {
            (ready, pollsLeft) = (false, 0);
            return result;
        }

        // Marsaglia's 32-bit xorshift.
        private uint NextRandom()
        {
            random ^= random << 13;
            random ^= random >> 17;
            return random ^= random << 5;
        }

        private const int PollsPerConversion = 2;

        private readonly uint level;
        private uint random = 1, result, conversions;
        private int pollsLeft;
        private bool ready;
    }
}
