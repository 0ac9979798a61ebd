  assign grant_o = held_q ? owner_q & request_i : first & -first;

  always @(<{ style.edge }>) begin
    if (<{ style.in_reset }>) begin
      owner_q <= {N{1'b0}};
      held_q <= 1'b0;
    end else if (|grant_o) begin
      owner_q <= grant_o;
      held_q <= ~done_i;
    end
  end

endmodule
