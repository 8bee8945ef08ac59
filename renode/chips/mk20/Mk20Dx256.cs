// MK20DX256: MCG, SIM, the flash controller, port B, UART0, ADC0, WDOG and RCM (K20P64M72SF1RM).
using Antmicro.Renode.Core;

namespace Antmicro.Renode.Peripherals.Curvebench
{
    public class Mk20Dx256 : Chip, IHasFlash
    {
        // UART0's FIFOs are off after reset, and are not modelled.
        public Mk20Dx256(IMachine machine, Tap tap)
            : base(machine, tap, new SerialLine(receiveDepth: 1, transmitDepth: 1, OverrunFlag.BlocksUntilRead))
        {
        }

        public Flash Flash => flash;

        public Noise Noise { get; set; }

        protected override double CoreHz => SourceHz / Divisor(28);

        protected override bool CanReceive => Clocked(UartBdh) && Bit(this[UartC2], 2) && Field(this[PortbPcr16], 8, 3) == 3;

        protected override bool CanTransmit => Clocked(UartBdh) && Bit(this[UartC2], 3) && Field(this[PortbPcr17], 8, 3) == 3;

        protected override double Baud =>
            CoreHz / (16 * ((Field(this[UartBdh], 0, 5) << 8) + this[UartBdl] + Field(this[UartC4], 0, 5) / 32.0));

        protected override double WatchdogCycles
        {
            get {
                var ticks = (double)(this[WdogTovalh] << 16 | this[WdogTovall]) * (Field(this[WdogPresc], 8, 3) + 1);
                var control = this[WdogControl];
                return Bit(control, 0) ? ticks / (Bit(control, 1) ? BusHz : LowPowerHz) * CoreHz : 0;
            }
        }

        protected override uint ResetValue(uint address) => address switch {
            FmcPfb0cr => 0x3002001F,
            SimClkdiv1 => 0x00010000,
            WdogControl => 0x01D3,
            WdogTovalh => 0x004C,
            WdogTovall => 0x4B4C,
            WdogPresc => 0x0400,
            AdcSc1a => AdcOff,
            McgC1 => 0x04,
            UartBdl => 0x04,
            RcmSrs0 => ResetCause switch { Cause.Power => 0x82u, Cause.Watchdog => 0x20u, _ => 0u },
            RcmSrs1 => ResetCause == Cause.Software ? 0x04u : 0u,
            _ => 0,
        };

        protected override uint Read(uint address) => !Clocked(address) ? 0 : address switch {
            McgS => (CrystalOn ? 0x02u : 0) | Source << 2 | (Bit(this[McgC1], 2) ? 0x10u : 0) |
                    (Bit(this[McgC6], 6) ? 0x20u : 0) | (PllLocked ? 0x40u : 0),
            UartS1 => 0xC0u | (PollReceiver() ? 0x20u : 0) | (Overrun ? 0x08u : 0),
            UartD => Receive(),
            AdcSc1a => this[AdcSc1a] | (converter.Poll(Noise) ? 0x80u : 0),
            AdcRa => converter.TakeResult(),
            SimSdid => EmulatorId,
            _ => this[address],
        };

        protected override void Write(uint address, uint value)
        {
            if (!Clocked(address)) {
                return;
            }
            switch (address) {
            case UartD:
                Transmit(value);
                return;
            case AdcSc1a:
                ControlAdc(value);
                break;
            case WdogUnlock:
                if (this[address] == 0xC520 && value == 0xD928 && Bit(this[WdogControl], 4)) {
                    // An update lands up to three ticks of the watchdog's clock late (section 23.9).
                    Require(Bit(this[WdogControl], 1) || Now - unlockedAt > 3 / LowPowerHz * CoreHz,
                            "the watchdog is unlocked before an update on its 1 kHz clock has landed");
                    unlockedAt = Now;
                }
                break;
            case WdogRefresh:
                if (this[address] == 0xA602 && value == 0xB480) {
                    FeedWatchdog();
                }
                break;
            case WdogControl:
            case WdogTovalh:
            case WdogTovall:
            case WdogPresc:
                Require(Now - unlockedAt <= 256, "the watchdog is set without being unlocked");
                FeedWatchdog();
                break;
            }
            this[address] = value;
            if (address == SimClkdiv1 || address == FmcPfb0cr || (address & ~0xFu) == McgC1) {
                ApplyClocks();
            }
        }

        private bool CrystalOn => Bit(this[McgC2], 2) && Field(this[McgC2], 4, 2) != 0 && !Bit(this[McgC1], 2);

        private double PllInputHz => CrystalHz / (Field(this[McgC5], 0, 5) + 1);

        private bool PllLocked => CrystalOn && Bit(this[McgC6], 6) && PllInputHz >= 2e6 && PllInputHz <= 4e6;

        // As MCG_S[CLKST]: 0 the FLL, 2 the crystal, 3 the PLL.
        private uint Source => Field(this[McgC1], 6, 2) == 2 && CrystalOn ? 2u : PllLocked ? 3u : 0u;

        private double SourceHz => Source switch { 2 => CrystalHz, 3 => PllInputHz * (Field(this[McgC6], 0, 5) + 24), _ => FllHz };

        private double BusHz => SourceHz / Divisor(24);

        private uint Divisor(int lowestBit) => Field(this[SimClkdiv1], lowestBit, 4) + 1;

        private bool Clocked(uint address) => (address & ~0xFFFu) switch {
            UartBdh => Bit(this[SimScgc4], 10),
            AdcSc1a => Bit(this[SimScgc6], 27),
            PortB => Bit(this[SimScgc5], 10),
            _ => true,
        };

        // Only single, software-started, single-ended 16-bit conversions are modelled.
        private void ControlAdc(uint control)
        {
            converter.TakeResult(); // any write abandons the conversion before
            if (control == AdcOff) {
                return;
            }
            var setup = this[AdcCfg1];
            var adcHz = BusHz / (1 << (int)(Field(setup, 5, 2) + Field(setup, 0, 1)));
            Require(Field(setup, 1, 3) == 6 && this[AdcSc2] == 0 && this[AdcSc3] == 0,
                    "the ADC is in a mode that this model does not follow");
            Require(adcHz >= 2e6 && adcHz <= 12e6, "the ADC's clock is outside 2 to 12 MHz");
            Require(control == 8, "the ADC reads another channel than the open pin, PTB0");
            Require(Field(this[PortbPcr0], 8, 3) == 0, "PTB0 is not an analogue input");
            converter.Start();
        }

        private void ApplyClocks()
        {
            Require(CoreHz <= 72e6 + 1 && BusHz <= 50e6, "the core is above 72 MHz or the bus above 50 MHz");
            Require(SourceHz / Divisor(16) <= 25e6, "the flash clock is above 25 MHz");
            Require(Divisor(20) >= Divisor(24), "the FlexBus clock is above the bus clock");
            Require(Divisor(24) % Divisor(28) == 0 && Divisor(16) % Divisor(28) == 0,
                    "the bus and flash clocks do not divide the core clock");
            flash.Configure(this[FmcPfb0cr], Divisor(28), Divisor(16));
        }

        private const double CrystalHz = 16e6, FllHz = 20.97e6, LowPowerHz = 1000;
        private const uint FmcPfb0cr = 0x4001F004;
        private const uint AdcSc1a = 0x4003B000, AdcCfg1 = 0x4003B008, AdcRa = 0x4003B010;
        private const uint AdcSc2 = 0x4003B020, AdcSc3 = 0x4003B024, AdcOff = 0x1F;
        private const uint SimSdid = 0x40048024, SimClkdiv1 = 0x40048044;
        private const uint SimScgc4 = 0x40048034, SimScgc5 = 0x40048038, SimScgc6 = 0x4004803C;
        private const uint PortB = 0x4004A000, PortbPcr0 = PortB, PortbPcr16 = 0x4004A040, PortbPcr17 = 0x4004A044;
        private const uint WdogControl = 0x40052000, WdogTovalh = 0x40052004, WdogTovall = 0x40052006;
        private const uint WdogRefresh = 0x4005200C, WdogUnlock = 0x4005200E, WdogPresc = 0x40052016;
        private const uint McgC1 = 0x40064000, McgC2 = 0x40064001, McgC5 = 0x40064004, McgC6 = 0x40064005, McgS = 0x40064006;
        private const uint UartBdh = 0x4006A000, UartBdl = 0x4006A001, UartC2 = 0x4006A003, UartS1 = 0x4006A004;
        private const uint UartD = 0x4006A007, UartC4 = 0x4006A00A;
        private const uint RcmSrs0 = 0x4007F000, RcmSrs1 = 0x4007F001;

        private readonly Mk20Flash flash = new Mk20Flash();
        private readonly NoisyConverter converter = new NoisyConverter(bits: 16);
        private long unlockedAt = int.MinValue;
    }
}
