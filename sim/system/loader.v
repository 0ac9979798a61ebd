// Loads each round's settings into a centrally set fabric, lets the connected stream sources send
// for a share of the cycles, and waits until their packets have arrived. The last settings serve
// again before and after the reset.
module flitwright_tb_loader #(
  parameter OUTPUTS = 1,
  parameter SETTINGS = 1  // bits
) (
  input wire clk, reset,
  output reg cfg_load = 1'b0,
  output reg [SETTINGS-1:0] cfg_settings
);
  localparam LOADING = 0, SENDING = 1, DRAINING = 2, DONE = 3;
  integer phase = LOADING, start, dest, source;
  reg is_prepared = 1'b0;

  always @(posedge clk) begin
    if (!is_prepared) rounds.prepare(options.cycles);
    is_prepared = 1'b1;
    control.has_rounds_left = phase != DONE;
    {cfg_load, cfg_settings} <= {1'b0, ~rounds.settings[SETTINGS-1:0]};
    if (reset) streams.disconnect;
    if (reset || (phase == DONE && control.trial == control.CROWD)) phase = LOADING;
    if (!reset && !verdict.failed) begin
      if (phase == LOADING && !cfg_load)
        {cfg_load, cfg_settings} <= {1'b1, rounds.settings[SETTINGS-1:0]};
      else if (phase == LOADING) begin
        for (dest = 0; dest < OUTPUTS; dest = dest + 1) begin
          source = rounds.source[dest];
          streams.connected_source[dest] = source;
          if (source >= 0) streams.connected_sinks[source][dest] = 1'b1;
          if (source >= 0) streams.untested[source] = 1'b1;
        end
        start = control.cycle;
        phase = SENDING;
      end else if (phase == SENDING) begin
        if (control.trial == control.MEASURE && control.cycle >= start + rounds.span
            && streams.untested == 0) begin
          streams.disconnect;
          phase = DRAINING;
        end
      end else if (phase == DRAINING && scoreboard.sent == scoreboard.received) begin
        phase = rounds.number == rounds.count ? DONE : LOADING;
        if (phase == LOADING) rounds.read_next;
      end
    end
  end
endmodule
