// Drives the inputs of a centrally set fabric, and checks that an unconnected one is never ready.
//
// A packet follows from its source and the cycle of its creation, so a sink can work out what is
// due, and nothing is stored.
module flitwright_tb_sources #(
  parameter INPUTS = 1,
  parameter WIDTH = 1
) (
  output reg  [INPUTS-1:0]       tvalid = 0,
  input  wire [INPUTS-1:0]       tready,
  output reg  [INPUTS*WIDTH-1:0] tdata,
  output reg  [INPUTS-1:0]       tlast
);
  /* verilator tracing_off */
  // The ports change once a cycle, as a whole: changing them slice by slice is slow in Icarus.
  reg [INPUTS-1:0] next_valid, next_last;
  reg [INPUTS*WIDTH-1:0] next_data;

  integer fan_out [0:INPUTS-1];
  integer created [0:INPUTS-1];  // of the packet that is being sent, or the next cycle to try
  integer beat [0:INPUTS-1];     // within that packet
  integer offered [0:INPUTS-1];  // beats, in this round

  // Every connected input begins a round with a packet, so that no connection goes untested.
  function creates(input integer source, input integer cycle);
    creates = cycle == control.start || options.draw("c", source, cycle) < options.create_chance;
  endfunction

  function integer length(input integer source, input integer cycle);
    length = options.min_length + options.below(options.max_length - options.min_length + 1,
                                                options.draw("l", source, cycle));
  endfunction

  function [WIDTH-1:0] payload(input integer source, input integer cycle, input integer nth);
    payload = options.payload(options.mix({source, cycle}) + {nth, 32'd0});
  endfunction

  task disconnect;
    integer source;
    for (source = 0; source < INPUTS && !verdict.failed; source = source + 1) begin
      fan_out[source] = 0;
      created[source] = control.cycle;
      beat[source] = 0;
      offered[source] = 0;
      rest(source);
    end
  endtask

  // Looks at the cycle that is ending.
  task observe;
    integer source;
    for (source = 0; source < INPUTS && !verdict.failed; source = source + 1)
      if (tready[source] === 1'bx || tready[source] === 1'bz) begin
        verdict.fail("unknown");
        $display("s_axis_tready is %b", tready);
      end else if (fan_out[source] == 0) begin
        if (tready[source]) begin
          verdict.fail("unconnected");
          $display("input %0d is connected to nothing, but is ready", source);
        end
      end else if (tvalid[source] && tready[source]) begin
        sinks.owed = sinks.owed - 1;
        beat[source] = tlast[source] ? 0 : beat[source] + 1;
        if (tlast[source]) created[source] = created[source] + 1;
        rest(source);
      end
  endtask

  // Sets the ports for the next cycle. Packets begin only if `sending`.
  task drive(input sending);
    integer source;
    begin
      for (source = 0; source < INPUTS && !verdict.failed; source = source + 1)
        if (fan_out[source] == 0) begin
          rest(source);
          next_valid[source] = sending;
        end else if (!next_valid[source]) begin
          if (beat[source] == 0) begin
            if (sending) begin_packet(source);
          end else if (options.draw("p", source, control.cycle) >= options.pause_chance)
            offer(source);
          else control.progress = 1'b1;  // a pause is not the fabric's fault
        end
      tvalid <= next_valid;
      tdata <= next_data;
      tlast <= next_last;
    end
  endtask

  task begin_packet(input integer source);
    begin
      while (created[source] <= control.cycle && !creates(source, created[source]))
        created[source] = created[source] + 1;
      if (created[source] <= control.cycle) begin
        sinks.sent = sinks.sent + fan_out[source];
        sinks.owed = sinks.owed + (fan_out[source] + 1) * length(source, created[source]);
        offer(source);
      end
    end
  endtask

  task offer(input integer source);
    begin
      next_valid[source] = 1'b1;
      next_data[source*WIDTH +: WIDTH] = payload(source, created[source], beat[source]);
      next_last[source] = beat[source] == length(source, created[source]) - 1;
      offered[source] = offered[source] + 1;
    end
  endtask

  // While tvalid is low the other signals are X, or noise, and must have no effect.
  task rest(input integer source);
    begin
      next_valid[source] = 1'b0;
      next_data[source*WIDTH +: WIDTH] = {WIDTH{1'bx}};
      if (options.noise != 0) next_data[source*WIDTH +: WIDTH] = payload(~source, control.cycle, 0);
      next_last[source] = next_data[source*WIDTH];
    end
  endtask
endmodule
