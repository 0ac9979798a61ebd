// Sends packets to random destinations, and checks route_error. The sideband is part of `tdata`.
module flitwright_tb_stream_source #(
  parameter [8*40-1:0] NAME = "",
  parameter INDEX = 0,
  parameter WIDTH = 32,
  parameter DEST = 1,
  parameter [(1 << DEST)-1:0] PERMITTED = 0
) (
  input wire clk, reset,
  output reg tvalid = 1'b0,
  output reg tlast, tbroadcast,
  input wire tready, route_error,
  output reg [WIDTH-1:0] tdata,
  output reg [DEST-1:0] tdest
);
  integer beat = 0, length = 0, errors_due = 0, k;
  reg [DEST-1:0] dest;
  reg [(1 << DEST)-1:0] sinks;
  reg [31:0] key;
  reg [63:0] bits;
  reg [WIDTH-1:0] data;
  reg is_misaddressed, is_broadcast, is_too_long;

  flitwright_tb_prng #(.SALT(2 * INDEX)) prng ();

  task create;
    begin
      is_misaddressed = prng.chance(options.misaddress) && !(&PERMITTED) && !streams.CENTRAL;
      is_broadcast = prng.chance(options.broadcast) && PERMITTED != 0;
      if (streams.CENTRAL ? streams.connected_sinks[INDEX] != 0 : is_misaddressed || PERMITTED != 0)
      begin
        dest = prng.below(1 << DEST);
        while (PERMITTED[dest] == is_misaddressed) dest = prng.below(1 << DEST);
        sinks = 0;
        sinks[dest] = PERMITTED[dest];
        if (is_broadcast || streams.ANYWHERE) sinks = PERMITTED;
        if (streams.CENTRAL) sinks = streams.connected_sinks[INDEX];
        beat = 0;
        length = control.min_length + prng.below(control.max_length - control.min_length + 1);
        bits = length * WIDTH;
        is_too_long = streams.LONGEST > 0 && bits > streams.LONGEST;
        key = streams.key(INDEX, streams.next[INDEX]);
        if (sinks != 0) streams.add(INDEX, sinks, is_too_long ? streams.LONGEST : bits);
        if (sinks == 0 || is_too_long) begin
          errors_due = errors_due + 1;
          scoreboard.began;
        end
      end
    end
  endtask

  always @(posedge clk) if (reset) begin
    {beat, length, errors_due} = 0;
    streams.oldest[INDEX] = streams.next[INDEX];
    tvalid <= 1'b0;
  end else begin
    if (^{tready, route_error} === 1'bx) scoreboard.fail(NAME, "unknown", "a handshake is X", 0);
    if (route_error) begin
      if (errors_due == 0) scoreboard.fail(NAME, "spurious", "route_error without cause", 0);
      errors_due = errors_due - 1;
      scoreboard.finished(control.cycle, 1'b1);
    end
    if (!tvalid || tready) begin
      if (tvalid) scoreboard.moved(1'b1);
      {tvalid, tlast, tbroadcast, tdata, tdest} <= {1'b0, {(2 + WIDTH + DEST){1'bx}}};
      if (beat == length && !control.stopping && control.is_ordinary
          && streams.next[INDEX] - streams.oldest[INDEX] < streams.WINDOW)
        if (prng.chance(2 * control.rate / (control.min_length + control.max_length))
            || streams.untested[INDEX]) create;
      if (beat < length) if (!prng.chance(options.pause)) begin
        for (k = 0; k < WIDTH; k = k + 1) data[k] = streams.packet_bit(key, beat * WIDTH + k);
        beat = beat + 1;
        {tvalid, tlast, tbroadcast, tdata, tdest}
            <= {1'b1, beat == length, is_broadcast, data, dest};
      end
    end
  end
endmodule
