// Runs the test of a centrally set fabric. For each round of its table it loads the settings, lets
// the sources send for a share of the cycles, and waits until every sink has every beat.
//
// The testbench's modules have no processes of their own. They are instances beside this one, and
// `step` calls their tasks in a fixed order, so every simulator does the same.
module flitwright_tb_control #(
  parameter OUTPUTS = 1,
  parameter SETTINGS = 1,  // bits
  parameter SETTLE = 1     // cycles that the fabric is watched for stray beats at the end
) (
  output reg                reset = 1'b1,  // for one cycle: that must be enough
  output reg                cfg_load = 1'b0,
  output reg [SETTINGS-1:0] cfg_settings
);
  /* verilator tracing_off */
  localparam NONE = -1;
  localparam [2:0] RESETTING = 3'd0, UNSET = 3'd1, LOADING = 3'd2, RUNNING = 3'd3, ENDING = 3'd4;

  reg [2:0] phase;
  integer cycle;    // the one that is ending; 0 is the first after reset
  integer start;    // the first of this phase
  integer stalled;  // cycles with work to do and no progress
  reg measuring, progress;

  task prepare;
    begin
      cycle = -1;
      stalled = 0;
      verdict.prepare;
      options.set_rate(options.rate);
      rounds.prepare(options.warmup + options.cycles);
      sinks.prepare;
      enter(RESETTING);
    end
  endtask

  task enter(input [2:0] next);
    integer dest;
    begin
      phase = next;
      start = cycle;
      if (next == RESETTING || next == RUNNING) begin
        sources.disconnect;
        for (dest = 0; dest < OUTPUTS && !verdict.failed; dest = dest + 1)
          sinks.connect(dest, next == RUNNING ? rounds.source[dest] : NONE);
      end
    end
  endtask

  // At each rising edge of the clock.
  task step;
    reg loading;
    if (!verdict.finished) begin
      measuring = cycle >= options.warmup && phase != ENDING;
      progress = 1'b0;
      if (!reset && !verdict.failed) sinks.observe;
      if (!reset && !verdict.failed) sources.observe;
      if (!verdict.failed) begin
        cycle = cycle + 1;
        advance;
        reset <= phase == RESETTING;
        // Reloading the same settings, or showing others without cfg_load, must have no effect.
        loading = phase == LOADING || (phase == RUNNING && options.draw("r", 0, cycle) % 8 == 0);
        cfg_load <= loading;
        cfg_settings <= loading ? rounds.settings[SETTINGS-1:0] : ~rounds.settings[SETTINGS-1:0];
        sources.drive(phase == UNSET || (phase == RUNNING && cycle < start + rounds.span));
        sinks.drive;
        stalled = progress || sinks.owed == 0 ? 0 : stalled + 1;
        if (!verdict.failed && stalled > 0 && stalled >= options.watchdog) sinks.explain_stall;
      end
      if (verdict.failed || (phase == ENDING && cycle >= start + SETTLE)) finish;
    end
  endtask

  task advance;
    if (cycle == options.reset_at && phase != ENDING) begin
      sinks.flush;
      enter(RESETTING);
    end else if (phase == RESETTING) enter(UNSET);
    else if (phase == UNSET) enter(LOADING);
    else if (phase == LOADING) enter(RUNNING);
    else if (phase == RUNNING && cycle >= start + rounds.span && sinks.owed == 0) begin
      if (rounds.number == rounds.count) enter(ENDING);
      else begin
        rounds.read_next;
        enter(LOADING);
      end
    end
  endtask

  task finish;
    begin
      if (verdict.failed) $display("  in round %0d of the table", rounds.number);
      verdict.report(sinks.sent, sinks.received, 0, sinks.flushed, sinks.circuits,
                     sinks.measured_beats, sinks.measured_cycles);
      $display("rounds            %0d", rounds.number);
      verdict.finish;
    end
  endtask
endmodule
